#include "src/post/report/plot_pictures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/post/figures.hpp"

namespace bladerow {
namespace {

/// Words in lower case with hyphens between them, up to any remark in brackets.
std::string hyphenated(std::string_view text) {
  std::string name;
  for (const char letter : input::lower_case(text.substr(0, text.rfind(" (not")))) {
    if (input::is_digit(letter) || (letter >= 'a' && letter <= 'z')) {
      name += letter;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name.substr(0, std::min<std::size_t>(name.find_last_not_of('-') + 1, 100));
}

std::vector<std::pair<std::string, plot::Plot>> named_plots(const Solution& solution) {
  std::vector<std::pair<std::string, plot::Plot>> named;
  std::map<std::string, int> uses;
  for (auto& [section, row, plot] : report_plots(FlowFields(solution), compute_figures(solution))) {
    std::string name = hyphenated(plot.title);
    if (!name.starts_with(section)) name.insert(0, section + "-");
    if (row > 0) name += fmt::format("-row-{}", row);
    if (const int use = ++uses[name]; use > 1) name += fmt::format("-{}", use);
    named.emplace_back(name, std::move(plot));
  }
  return named;
}

std::vector<std::string> names_of(const std::vector<std::pair<std::string, plot::Plot>>& plots) {
  std::vector<std::string> names(plots.size());
  std::ranges::transform(plots, names.begin(), [](const auto& named) { return named.first; });
  return names;
}

}  // namespace

std::vector<std::string> plot_names(const Solution& solution) { return names_of(named_plots(solution)); }

std::map<std::string, std::string> plot_pngs(const Solution& solution,
                                             const std::vector<std::string>& wanted) {
  const auto plots = named_plots(solution);
  const std::vector<std::string> names = names_of(plots);
  std::map<std::string, std::string> files;
  for (const std::string& text : wanted) {
    const std::string part = hyphenated(text.ends_with(".png") ? text.substr(0, text.size() - 4) : text);
    const bool exact = std::ranges::count(names, part) > 0;
    bool found = false;
    for (const auto& [name, plot] : plots) {
      if (part != "all" && (exact ? name != part : part.empty() || name.find(part) == std::string::npos))
        continue;
      files[name + ".png"] = plot::png({{plot}});
      found = true;
    }
    if (found) continue;
    throw InputError(fmt::format("this result's report has no plot {}.{} It has:\n  {}", input::shown(text),
                                 input::suggestion(part, names), fmt::join(names, "\n  ")));
  }
  return files;
}

}  // namespace bladerow
