#include "io/examples.hpp"

#include <string_view>

namespace bladerow {
namespace {

Example make_example(std::string_view name, std::string_view text) {
  std::string_view comment;
  if (const auto hash = text.find("# "); hash != std::string_view::npos) {
    comment = text.substr(hash + 2, text.find('\n', hash) - hash - 2);
  }
  return {std::string(name), std::string(comment), std::string(text)};
}

}  // namespace

const std::vector<Example>& examples() {
  static const std::vector<Example> all = [] {
    const std::vector<std::pair<std::string_view, std::string_view>> files = {
#include "example_texts.inc"
    };
    std::vector<Example> made;
    made.reserve(files.size());
    for (const auto& [name, text] : files) made.push_back(make_example(name, text));
    return made;
  }();
  return all;
}

}  // namespace bladerow
