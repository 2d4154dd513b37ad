#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "src/cli/command.hpp"
#include "src/driver/blade_stl.hpp"
#include "src/driver/solve_case.hpp"

// The options that several commands share.
namespace bladerow::cli {

/// Those named, out of out, set, backend, precision, threads, kernels, tile, steps, stl, stl-tolerance and
/// quiet, and then a command's own.
std::vector<Option> shared_options(std::initializer_list<std::string_view> names,
                                   const std::vector<Option>& own = {});

/// Reads whichever of backend, precision, threads, kernels and tile were given.
BackendOptions backend_options(const Arguments& arguments);

std::optional<long> steps_option(const Arguments& arguments);

/// The blades as STL files if --stl or --stl-tolerance asks for them, each announced.
std::vector<BladeStl> asked_stls(const Arguments& arguments, const Case& setup);

/// --out, or else results/<name>.
std::filesystem::path output_folder(const Arguments& arguments, const Case& setup);

}  // namespace bladerow::cli
