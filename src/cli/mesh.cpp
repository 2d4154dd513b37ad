#include "io/case_reader.hpp"
#include "io/output_file.hpp"
#include "src/cli/options.hpp"
#include "src/cli/run_display.hpp"
#include "src/post/report/pictures.hpp"

namespace bladerow::cli {
namespace {

int make_mesh(const Arguments& arguments) {
  const Case setup = read_case(arguments.operands[0], arguments.all("set"));
  const std::filesystem::path folder = output_folder(arguments, setup);
  require_writable(folder);
  // The points, and a copy of them on the way to a file.
  require_memory(setup, {2.0 * sizeof(Vec3) * static_cast<double>(node_count(setup))});
  const BuiltMesh built = build_mesh(setup);
  say_case(setup, built);

  const std::string picture = mesh_png(setup, built.mesh);
  const std::vector<BladeStl> stls = asked_stls(arguments, setup);
  write_mesh(setup, built.mesh, folder);
  replace_file(folder / "mesh.png", picture);
  WrittenResults written{.files = {"mesh.cgns", "mesh.png"}};
  for (const BladeStl& stl : stls) {
    replace_file(folder / stl.name, stl.bytes);
    written.files.push_back(stl.name);
  }
  say_written(written, folder);
  return exit_code::done;
}

}  // namespace

Command mesh_command() {
  return {.name = "mesh",
          .operands = "CASE",
          .summary = "write a case's mesh and a picture of it",
          .details = "Builds the mesh and writes it as mesh.cgns, with a picture in mesh.png.",
          .options = shared_options({"out", "set", "stl", "stl-tolerance", "quiet"}),
          .run = make_mesh};
}

}  // namespace bladerow::cli
