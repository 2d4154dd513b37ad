#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "mesh/errors.hpp"
#include "src/post/report/pictures.hpp"

namespace bladerow {
namespace {

constexpr std::array<std::string_view, 4> kind_names = {"span", "axial", "pitch", "meridional"};

template <class Number>
bool read_number(std::string_view text, Number& number) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
}

}  // namespace

Cut parse_cut(const std::string& text) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format(
        "cannot read the cut '{}': {}; write span=0.5, axial=0.7, axial=0.7,row=1, pitch=0.5 or meridional",
        text, cause));
  };
  std::string packed = text;
  std::erase(packed, ' ');
  if (packed == "meridional") return {Cut::Kind::meridional};
  const std::string_view first = std::string_view(packed).substr(0, packed.find(','));
  const std::string_view rest = std::string_view(packed).substr(first.size());
  const std::string_view name = first.substr(0, first.find('='));
  const auto kind = std::find(kind_names.begin(), kind_names.end() - 1, name);
  if (kind == kind_names.end() - 1) throw refusal("there is no such kind of cut");

  Cut cut{static_cast<Cut::Kind>(kind - kind_names.begin())};
  if (name == first || !read_number(first.substr(name.size() + 1), cut.position)) {
    throw refusal("its position must be a number");
  }
  const bool axial = cut.kind == Cut::Kind::axial;
  if (!axial && (cut.position < 0 || cut.position > 1))
    throw refusal("its position is a fraction from 0 to 1");
  if (rest.empty()) return cut;
  if (!axial || !rest.starts_with(",row="))
    throw refusal("only an axial cut takes more, and that is its row");
  if (!read_number(rest.substr(5), cut.row) || cut.row < 0) throw refusal("rows are numbered from 0");
  return cut;
}

std::string cut_file_name(const Cut& cut) {
  std::string name(kind_names.at(static_cast<std::size_t>(cut.kind)));
  if (cut.kind != Cut::Kind::meridional) name += fmt::format("-{}", cut.position);
  if (cut.kind == Cut::Kind::axial && cut.row != 0) name += fmt::format("-row-{}", cut.row);
  std::erase(name, '+');
  return name;
}

}  // namespace bladerow
