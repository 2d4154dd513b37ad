#include "io/case_reader.hpp"

#include <nlohmann/json.hpp>

#include "io/input/keys.hpp"
#include "io/input/limits.hpp"
#include "mesh/block.hpp"

namespace bladerow {
namespace {

using namespace input;
using Json = nlohmann::ordered_json;

Json reference(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Json any_of(const std::vector<Json>& forms) { return {{"anyOf", forms}}; }

Json list_of(const Json& item, std::size_t least, std::size_t most = 0) {
  Json list = {{"type", "array"}, {"items", item}};
  if (least > 0) list["minItems"] = least;
  if (most > 0) list["maxItems"] = most;
  return list;
}

Json bounded(const Json& type, const Range& range) {
  return {{"type", type},
          {range.low_excluded ? "exclusiveMinimum" : "minimum", range.low},
          {range.high_excluded ? "exclusiveMaximum" : "maximum", range.high}};
}

Json value_schema(const Key& key) {
  switch (key.type) {
    case Key::Type::flag:
      return {{"type", "boolean"}};
    case Key::Type::word:
      return {{"enum", key.words}};
    case Key::Type::text:
      return {{"type", Json::array({"string", "number"})}};
    case Key::Type::compound:
      return {{"allOf", Json::array({reference(key.form)})}};
    case Key::Type::whole: {
      if (key.words.empty()) return bounded("integer", key.range);
      Json words = key.words;
      words.push_back(false);  // what YAML 1.1 makes of off
      return any_of({bounded("integer", key.range), Json{{"enum", words}}});
    }
    case Key::Type::number:
      break;
  }
  // Bounds apply only to a bare number, and the pattern only to one with a unit.
  Json schema = bounded(Json::array({"number", "string"}), key.range);
  schema["pattern"] = "^[-+]?\\.?[0-9]";
  return schema;
}

Json map_schema(const Keys& keys, bool may_be_empty = false) {
  Json schema = {{"type", may_be_empty ? Json::array({"object", "null"}) : Json("object")},
                 {"additionalProperties", false}};
  for (const Key& key : keys) {
    Json property = {{"description",
                      key.type == Key::Type::number ? key.help + " Takes " + key.allowed() + "." : key.help}};
    property.update(value_schema(key));
    if (!key.fallback.empty()) {
      property["default"] = Json::accept(key.fallback) ? Json::parse(key.fallback) : Json(key.fallback);
    }
    schema["properties"][key.name] = property;
    if (key.required) schema["required"].push_back(key.name);
  }
  return schema;
}

Json definitions() {
  const Json text = {{"type", "string"}};
  const Json length = {{"type", Json::array({"number", "string"})}};
  const Json endwall = {{"enum", Json::array({"hub", "casing"})}};
  Json outlet = map_schema(keys::outlet());
  outlet["minProperties"] = 1;
  outlet["if"] = {{"required", Json::array({"profile"})}};
  outlet["then"] = {{"maxProperties", 2}};
  outlet["else"] = {{"maxProperties", 1}};
  return {
      {"gas", map_schema(keys::gas(), true)},
      {"passage", map_schema(keys::passage(), true)},
      {"annulus_line", any_of({length, reference("pairs"), map_schema(keys::annulus_line())})},
      {"rows", list_of(map_schema(keys::row()), 1, limits::rows)},
      {"slip", any_of({endwall, list_of(endwall, 0, 2)})},
      {"shape", map_schema(keys::shape(), true)},
      {"endwall", map_schema(keys::endwall())},
      {"transition", map_schema(keys::transition())},
      {"profile",
       any_of({text, reference("pairs"), map_schema(keys::outline()), map_schema(keys::design())})},
      {"sections", any_of({text, map_schema(keys::sections()), list_of(map_schema(keys::stacked_design()), 2),
                           list_of(map_schema(keys::camber_design()), 1)})},
      {"splitters", list_of(map_schema(keys::splitter()), 0, most_splitters)},
      {"gap", any_of({length, list_of(length, 2, 2)})},
      {"distribution", any_of({length, list_of(length, 1)})},
      {"measured", any_of({reference("readings"), list_of(reference("readings"), 0)})},
      {"readings", any_of({text, map_schema(keys::measured())})},
      {"inlet", map_schema(keys::inlet())},
      {"inlet_profile", any_of({text, map_schema(keys::inlet_profile())})},
      {"outlet", outlet},
      {"mesh", map_schema(keys::mesh(), true)},
      {"solver", map_schema(keys::solver(), true)},
      {"output", map_schema(keys::output(), true)},
      {"isosurfaces", list_of(map_schema(keys::isosurface()), 0)},
      {"traverses", list_of(map_schema(keys::traverse()), 0)},
      {"seeds", list_of(list_of(length, 2, 3), 0)},
      {"pairs", list_of(list_of(length, 2, 2), 1)},
      {"nodes", list_of(bounded("integer", {1, limits::nodes_along_axis}), 2, 3)},
      {"columns", list_of(text, 2, limits::table_columns)}};
}

}  // namespace

std::string case_schema() {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "bladerow case, format 1"}};
  schema.update(map_schema(keys::top()));
  schema["definitions"] = definitions();
  return schema.dump(1) + "\n";
}

}  // namespace bladerow
