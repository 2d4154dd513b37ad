// bladerow._core: the driver's calls, in Python's plain types. The package beside this makes them convenient.
#include <fmt/format.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "io/case_reader.hpp"
#include "io/cgns/solution_reader.hpp"
#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "mesh/quality.hpp"
#include "src/driver/blade_check.hpp"
#include "src/driver/overlay.hpp"
#include "src/driver/result_texts.hpp"
#include "src/driver/run_case.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/post/viscous_figures.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;
namespace py = pybind11;
using namespace py::literals;

/// Does the work without the GIL, on the threads that this process may use.
template <class Work>
auto unlocked(const Work& work) {
  const py::gil_scoped_release release;
  const ThreadLimit limit(default_threads());
  return work();
}

template <class Item>
py::bytearray doubles(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

/// From nested dicts and lists of text. `room` is for how many more values.
input::Value tree_of(py::handle object, std::size_t& room) {
  using Kind = input::Value::Kind;
  if (room-- == 0) {
    throw InputError(fmt::format("the case has passed the limit of {} values.", input::limits::case_values));
  }
  input::Value value{.line = -1};
  if (py::isinstance<py::dict>(object)) {
    value.kind = Kind::map;
    for (const auto& [key, item] : object.cast<py::dict>())
      value.items.emplace_back(tree_of(item, room)).key = key.cast<std::string>();
  } else if (py::isinstance<py::list>(object)) {
    value.kind = Kind::list;
    for (const py::handle item : object) value.items.push_back(tree_of(item, room));
  } else if (!object.is_none()) {
    value.kind = Kind::scalar;
    value.text = object.cast<std::string>();
  }
  return value;
}

/// A solved case, which never changes.
struct Solved {
  explicit Solved(Solution given) : solution(std::move(given)), texts(solution) {}
  Solved(const Solved&) = delete;
  Solved& operator=(const Solved&) = delete;

  const Block& block(long row) const {
    require_flow(solution);
    if (row >= 0 && row < std::ssize(solution.mesh)) return solution.mesh[row];
    throw InputError(
        fmt::format("there is no row {}: the case has {}, counted from 0.", row, solution.mesh.size()));
  }

  Solution solution;
  ResultTexts texts;
};

void require_span(double span) {
  if (!(span >= 0 && span <= 1)) throw InputError(fmt::format("a span runs from 0 to 1, not to {}.", span));
}

py::tuple field(const Solved& solved, const std::string& name, long row) {
  const Block& block = solved.block(row);
  const std::vector<double> values = unlocked([&] {
    if (name != "x" && name != "y" && name != "z") return FlowFields(solved.solution).values(row, name);
    std::vector<double> places(block.points.size());
    std::ranges::transform(block.points, places.begin(),
                           name == "x"   ? &Vec3::x
                           : name == "y" ? &Vec3::y
                                         : &Vec3::z);
    return places;
  });
  return py::make_tuple(doubles(values), py::make_tuple(block.shape.ni, block.shape.nj, block.shape.nk));
}

py::dict surface(const Solved& solved, double span, long row, int splitter) {
  const Block& block = solved.block(row);
  if (splitter < 0 || splitter > block.splitters.count) {
    throw InputError(fmt::format("there is no splitter {}: row {} has {}, counted from 1.", splitter, row,
                                 block.splitters.count));
  }
  require_span(span);
  const SurfaceDistribution both = unlocked([&] {
    SurfaceDistribution found = surface_distribution(solved.solution, row, span, splitter);
    if (splitter == 0) add_boundary_layers({solved.solution, solved.solution}, row, found);
    return found;
  });
  py::dict sides;
  for (const auto& [side, points] : {std::pair{"upper", &both.upper}, {"lower", &both.lower}}) {
    py::dict columns;
    for (const auto& [name, member] : {std::pair{"x", &SurfacePoint::x},
                                       {"x_over_cx", &SurfacePoint::x_over_cx},
                                       {"y", &SurfacePoint::y},
                                       {"pressure", &SurfacePoint::pressure},
                                       {"isentropic_mach", &SurfacePoint::isentropic_mach},
                                       {"pressure_coefficient", &SurfacePoint::pressure_coefficient},
                                       {"wall_shear", &SurfacePoint::wall_shear},
                                       {"y_plus", &SurfacePoint::y_plus},
                                       {"momentum_thickness", &SurfacePoint::momentum_thickness},
                                       {"shape_factor", &SurfacePoint::shape_factor},
                                       {"r", &SurfacePoint::radius},
                                       {"meridional_distance", &SurfacePoint::along}}) {
      if (member == &SurfacePoint::radius && !block.bent()) break;
      std::vector<double> values(points->size());
      std::ranges::transform(*points, values.begin(), member);
      columns[name] = doubles(values);
    }
    sides[side] = columns;
  }
  return sides;
}

/// What Python raises meanwhile, as on Ctrl-C, ends the run at its next sample and is then raised here.
std::unique_ptr<Solved> solve(const Case& setup, const BackendOptions& backend, std::optional<long> steps,
                              const Solved* start, const py::object& progress, const py::object& cancelled) {
  if (start != nullptr) require_flow(start->solution);
  const RunRequest request{.backend = backend, .steps = steps, .start = start ? &start->solution : nullptr};
  std::exception_ptr raised;
  bool stop = false;
  const auto ask = [&](const auto& question) {
    const py::gil_scoped_acquire gil;
    try {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      stop = stop || question();
    } catch (const py::error_already_set&) {
      raised = std::current_exception();
      stop = true;
    }
  };
  RunWatcher watcher;
  if (!progress.is_none()) {
    watcher.on_sample = [&](const HistorySample& at) {
      ask([&] {
        const py::object answer = progress(at.step, at.residual);
        return !answer.is_none() && !py::bool_(answer);
      });
    };
  }
  // Taking the GIL from a busy thread costs milliseconds, so it is done seldom.
  Stopwatch since_asked;
  watcher.should_stop = [&] {
    if (!stop && since_asked.seconds() > 0.05) {
      ask([&] { return !cancelled.is_none() && py::bool_(cancelled()); });
      since_asked = {};
    }
    return stop;
  };
  auto solved = [&] {
    const py::gil_scoped_release release;
    Solution solution = run_case(setup, request, watcher).solution;
    const ThreadLimit limit(backend.threads.value_or(default_threads()));
    return std::make_unique<Solved>(std::move(solution));
  }();
  if (raised) std::rethrow_exception(raised);
  return solved;
}

py::dict check(const Case& setup, const BackendOptions& backend, double span) {
  require_span(span);
  const BackendChoice choice = unlocked([&] { return choose_backend(backend); });
  const MeshPlan plan = unlocked([&] { return plan_mesh(setup); });
  const MemoryNeed need = unlocked([&] { return memory_needed(setup, choice); });
  require_memory(setup, need);
  py::list rows;
  for (std::size_t n = 0; n < plan.blocks.size(); ++n) {
    const auto [ni, nj, nk] = plan.blocks[n].frame.shape;
    py::dict row("name"_a = setup.rows[n].name,
                 "nodes"_a = nk > 1 ? std::vector{ni, nj, nk} : std::vector{ni, nj});
    for (const BladeFigure& figure : unlocked([&] { return blade_figures(setup, plan, n, {span}); }))
      row[figure.key.c_str()] = figure.values.front();
    const MeshQuality quality = unlocked([&] { return mesh_quality(plan.blocks[n]); });
    row["cells"] = py::dict(
        "worst_skew"_a = quality.skew.value / degree, "mean_skew"_a = quality.mean_skew / degree,
        "worst_stretching"_a = quality.stretching.value, "worst_aspect_ratio"_a = quality.aspect.value);
    py::list splitters;
    for (const auto& [j, blade] : plan.blocks[n].frame.splitters)
      splitters.append(py::dict("j"_a = j, "leading_i"_a = blade.leading, "trailing_i"_a = blade.trailing));
    row["splitters"] = splitters;
    row["section"] = doubles(blade_outline(plan, n, span));
    rows.append(row);
  }
  std::vector<std::string> warnings = setup.warnings;
  warnings.insert(warnings.end(), plan.warnings.begin(), plan.warnings.end());
  return py::dict("name"_a = setup.name, "rows"_a = rows, "notes"_a = plan.notes, "warnings"_a = warnings,
                  "backend"_a = std::string(backend_name(choice.kind)), "device"_a = choice.device,
                  "memory"_a = py::dict("host"_a = need.host, "device"_a = need.device));
}

/// How many of these cases to solve at once, and the options for each.
std::pair<int, BackendOptions> share_machine(const std::vector<const Case*>& cases, BackendOptions backend,
                                             std::optional<int> asked) {
  return unlocked([&] {
    const int threads = backend.threads.value_or(default_threads());
    const BackendChoice choice = choose_backend(backend);
    const auto largest =
        std::ranges::max_element(cases, {}, [](const Case* setup) { return node_count(*setup); });
    int jobs = 1;
    try {
      if (cases.size() > 1) jobs = jobs_at_once(cases.size(), asked, **largest, choice, backend, threads);
    } catch (const InputError&) {
      // That case will be refused again when its turn comes.
      jobs = static_cast<int>(std::min<std::size_t>(cases.size(), asked.value_or(threads)));
    }
    backend.threads = std::max(1, threads / jobs);
    return std::pair(jobs, backend);
  });
}

/// Each result is a Solved, or else is read from its path.
std::string overlay(const std::vector<const Solved*>& solved, const std::vector<fs::path>& paths,
                    const std::vector<std::string>& labels, const std::optional<fs::path>& folder) {
  return unlocked([&] {
    std::vector<ResultTables> results;
    for (std::size_t n = 0; n < solved.size(); ++n)
      results.push_back(solved[n] ? result_tables(solved[n]->solution) : stored_result_tables(paths.at(n)));
    std::string page = overlay_page(std::move(results), labels, paths);
    if (folder) write_overlay(page, *folder);
    return page;
  });
}

/// A message may quote a file's name that is not UTF-8.
template <class Error>
void add_error(py::module_& module, const char* name, PyObject* base, const char* help) {
  static PyObject* const type =
      PyErr_NewExceptionWithDoc((std::string("bladerow.") + name).c_str(), help, base, nullptr);
  module.attr(name) = py::handle(type);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      PyErr_SetString(type, input::as_utf8(error.what()).c_str());
    }
  });
}

void define(py::module_& module) {
  using Settings = std::vector<std::string>;
  const py::call_guard<py::gil_scoped_release> without_gil;
  module.attr("version") = BLADEROW_VERSION;
  add_error<InputError>(
      module, "InputError", PyExc_ValueError,
      "A case or an argument is wrong. The message gives the place, the cause and a remedy.");
  add_error<MachineError>(module, "MachineError", PyExc_RuntimeError,
                          "The disk, the memory or the GPU failed.");

  py::class_<Case>(module, "Case")
      .def(py::init([](const py::dict& keys, const Settings& settings) {
        std::size_t room = input::limits::case_values;
        return case_of_tree(tree_of(keys, room), "case", settings);
      }))
      .def_static("read", &read_case, without_gil);

  py::class_<BackendOptions>(module, "Backend")
      .def(py::init([](const std::string& kind, const std::optional<std::string>& precision,
                       std::optional<int> threads) {
        return BackendOptions{backend_named(kind),
                              precision ? std::optional(precision_named(*precision)) : std::nullopt, threads};
      }));

  py::class_<Solved>(module, "Solved")
      .def_static("read",
                  [](const fs::path& file) {
                    return unlocked([&] { return std::make_unique<Solved>(read_solution(file)); });
                  })
      .def("summary", [](const Solved& self) { return self.texts.summary(); })
      .def("case", [](const Solved& self) { return self.solution.setup.resolved_text; })
      .def("table_names", [](const Solved& self) { return self.texts.table_names(); })
      .def("table", [](const Solved& self,
                       const std::string& name) { return unlocked([&] { return self.texts.table(name); }); })
      .def("report", [](const Solved& self) { return unlocked([&] { return self.texts.report(); }); })
      .def("field", &field)
      .def("surface", &surface)
      .def("write", [](const Solved& self, const fs::path& folder) {
        unlocked([&] {
          check_output(self.solution.setup, folder);
          write_results(self.solution, folder);
        });
      });

  module.def("solve", &solve);
  module.def("check", &check);
  module.def("share_machine", &share_machine);
  module.def("overlay", &overlay);
  module.def("default_folder", &default_folder);
}

}  // namespace
}  // namespace bladerow

PYBIND11_MODULE(_core, module) { bladerow::define(module); }
