#include "src/driver/sweep/workers.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <span>

#include "io/input/text.hpp"
#include "io/input/units.hpp"

namespace bladerow {
namespace {

/// Larger groups have fewer cold starts; smaller ones have more to run side by side, and less to redo on
/// resuming.
constexpr std::size_t largest_group = 12;

/// For each key, where each point lies, from 0 to 1.
using Places = std::vector<std::vector<double>>;
using Group = std::span<std::size_t>;

/// By size if the values are all numbers, and otherwise in order of first appearance.
std::vector<double> places_along(const SweepPoints& points, std::size_t key) {
  std::vector<double> sizes;
  std::vector<double> order;
  std::map<std::string, std::size_t> seen;
  for (const auto& values : points.values) {
    order.push_back(static_cast<double>(seen.try_emplace(values[key], seen.size()).first->second));
    const auto number = input::leading_number(values[key]);
    if (!number) continue;
    const input::Unit* unit = input::find_unit(input::trimmed(number->rest));
    if (number->rest.empty() || unit != nullptr)
      sizes.push_back(unit ? unit->to_si(number->value) : number->value);
  }
  std::vector<double>& places = sizes.size() == order.size() ? sizes : order;
  const auto [low, high] = std::ranges::minmax(places);
  const double range = high / 2 - low / 2;  // halved, so that it cannot overflow
  for (double& place : places) place = range > 0 ? (place / 2 - low / 2) / range : 0;
  return places;
}

double squared_distance(const Places& places, std::size_t a, std::size_t b) {
  double sum = 0;
  for (const std::vector<double>& along : places) sum += (along[a] - along[b]) * (along[a] - along[b]);
  return sum;
}

/// Halves the points across their widest extent until there are `count` groups.
void divide(const Places& places, Group all, std::size_t count, std::vector<Group>& groups) {
  if (count == 1) return groups.push_back(all);
  const auto extent = [&](const std::vector<double>& along) {
    const auto [low, high] = std::ranges::minmax(all, {}, [&](std::size_t point) { return along[point]; });
    return along[high] - along[low];
  };
  const std::vector<double>& widest = *std::ranges::max_element(places, {}, extent);
  std::ranges::stable_sort(all, {}, [&](std::size_t point) { return widest[point]; });
  const std::size_t cut = all.size() * (count / 2) / count;
  divide(places, all.first(cut), count / 2, groups);
  divide(places, all.subspan(cut), count - count / 2, groups);
}

/// Prim's spanning tree, from the point that is nearest to all the others.
void grow(const Places& places, Group group, int rank, std::vector<PlannedPoint>& plan) {
  const auto remoteness = [&](std::size_t point) {
    double sum = 0;
    for (const std::size_t other : group) sum += squared_distance(places, point, other);
    return sum;
  };
  std::ranges::iter_swap(group.begin(), std::ranges::min_element(group, {}, remoteness));
  plan.push_back({group[0], std::nullopt, rank});
  for (std::size_t planned = 1; planned < group.size(); ++planned) {
    std::tuple best{std::numeric_limits<double>::infinity(), planned, std::size_t{0}};
    for (std::size_t next = planned; next < group.size(); ++next) {
      for (std::size_t from = 0; from < planned; ++from) {
        best = std::min(best, {squared_distance(places, group[next], group[from]), next, from});
      }
    }
    std::swap(group[planned], group[std::get<1>(best)]);
    plan.push_back({group[planned], group[std::get<2>(best)], rank});
  }
}

}  // namespace

std::vector<PlannedPoint> plan_sweep(const SweepPoints& points, int ranks) {
  Places places;
  for (std::size_t key = 0; key < points.keys.size(); ++key) places.push_back(places_along(points, key));
  std::vector<std::size_t> all(points.values.size());
  std::iota(all.begin(), all.end(), 0);

  const std::size_t round = largest_group * ranks;
  std::vector<Group> groups;
  divide(places, all, std::min(all.size(), (all.size() + round - 1) / round * ranks), groups);
  std::vector<PlannedPoint> plan;
  for (std::size_t n = 0; n < groups.size(); ++n) grow(places, groups[n], static_cast<int>(n % ranks), plan);
  return plan;
}

}  // namespace bladerow
