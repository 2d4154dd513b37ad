#include "io/cgns/faces.hpp"

#include <algorithm>

namespace bladerow::cgns {

std::vector<Patch> patches_of(const Mesh& mesh, std::size_t row) {
  const Block& block = mesh[row];
  const int i = block.shape.ni - 1;
  const int j = block.shape.nj - 1;
  const int k = block.shape.nk - 1;
  const char* upstream = row == 0 ? "Inlet" : "MixingPlane";
  const char* downstream = row + 1 == mesh.size() ? "Outlet" : "MixingPlane";
  std::vector<Patch> patches = {{"Inlet", upstream, {{0, 0, 0}, {0, j, k}}},
                                {"Outlet", downstream, {{i, 0, 0}, {i, j, k}}}};
  const auto [leading, trailing, tip] = block.blade;
  if (trailing > leading) {
    patches.push_back({"BladeUpper", "Blade", {{leading, 0, 0}, {trailing, 0, std::min(tip, k)}}});
    patches.push_back({"BladeLower", "Blade", {{leading, j, 0}, {trailing, j, std::min(tip, k)}}});
  }
  if (!block.two_dimensional()) {
    patches.push_back({"Hub", "Hub", {{0, 0, 0}, {i, j, 0}}});
    patches.push_back({"Casing", "Casing", {{0, 0, k}, {i, j, k}}});
  }
  return patches;
}

std::vector<PitchwisePair> pitchwise_pairs_of(const Block& block) {
  const int j = block.shape.nj - 1;
  const int k = block.shape.nk - 1;
  std::vector<PitchwisePair> pairs;
  const auto add = [&](const char* name, int first_i, int last_i, int first_k) {
    if (last_i == first_i) return;
    pairs.push_back({name, {{first_i, 0, first_k}, {last_i, 0, k}}, {{first_i, j, first_k}, {last_i, j, k}}});
  };
  const auto [leading, trailing, tip] = block.blade;
  add("Upstream", 0, leading, 0);
  if (tip < k) add("TipGap", leading, trailing, tip);
  add("Downstream", trailing, block.shape.ni - 1, 0);
  return pairs;
}

}  // namespace bladerow::cgns
