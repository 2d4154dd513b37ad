#include "io/cgns/stored_file.hpp"

#include <cgns_io.h>
#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cerrno>
#include <cstring>
#include <numeric>
#include <optional>

#include "mesh/errors.hpp"

namespace bladerow::cgns {
namespace {

constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";
constexpr std::string_view adf_signature = "ADF Database";
constexpr std::size_t most_dimensions = 32;  // that HDF5 allows
using Indices = std::array<cgsize_t, most_dimensions>;

/// The length that an HDF5 file says that it has: the third address of its superblock.
std::optional<std::uint64_t> stated_length(std::string_view head) {
  if (head.size() <= hdf5_signature.size()) return std::nullopt;
  const char version = head[hdf5_signature.size()];
  const std::size_t place = (version == 0 ? 24 : version == 1 ? 28 : 12) + 16;
  if (head.size() < place + 8) return std::nullopt;
  return boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(&head[place]));
}

void require(bool sound, const std::string& path) {
  if (!sound) throw std::runtime_error(fmt::format("{} is missing or cannot be read", path));
}

}  // namespace

/// An open node, let go when this goes.
class StoredFile::Node {
 public:
  Node(const StoredFile& file, const std::string& path)
      : file_(file.number_),
        found_(cgio_get_node_id(file_, file.root_, path.c_str(), &id_) == CGIO_ERR_NONE) {}
  ~Node() {
    if (found_) cgio_release_id(file_, id_);
  }
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  bool found() const { return found_; }

  /// In an HDF5 file the library's identifier is HDF5's own, held in a double.
  hid_t group() const { return std::bit_cast<hid_t>(id_); }

  /// Calls a function of the library on this node, and says whether that went well.
  template <class Function, class... Arguments>
  bool ask(Function function, Arguments... arguments) const {
    return found_ && function(file_, id_, arguments...) == CGIO_ERR_NONE;
  }

  /// Reads `length` values: those from `from` to before `to` along the slowest index of an array of these
  /// sizes.
  bool read_run(int rank, Indices last, cgsize_t from, cgsize_t to, const char* type, std::size_t length,
                void* values) const {
    Indices ones{};
    ones.fill(1);
    Indices first = ones;
    first.at(rank - 1) = from + 1;
    last.at(rank - 1) = to;
    // HDF5 copies whole runs only between selections of the same shape.
    Indices shape = last;
    shape.at(rank - 1) = to - from;
    return std::accumulate(shape.begin(), shape.begin() + rank, 1.0, std::multiplies()) ==
               static_cast<double>(length) &&
           ask(cgio_read_data_type, first.data(), last.data(), ones.data(), type, rank, shape.data(),
               ones.data(), shape.data(), ones.data(), values);
  }

 private:
  int file_;
  double id_ = 0;
  bool found_;
};

// Without O_NONBLOCK, opening a pipe would wait for ever.
StoredFile::StoredFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(path_, O_RDONLY | O_NONBLOCK) {
  if (!descriptor_.is_open()) {
    const int cause = errno;
    refuse(cause == ENOENT ? "does not exist; give the solution.cgns of an earlier run"
                           : "cannot be opened: " + std::generic_category().message(cause));
  }
  const std::string name = short_name(descriptor_, path_);
  std::error_code error;
  bytes_ = std::filesystem::file_size(name, error);
  if (error) refuse("is a folder or a device, not a file; give the solution.cgns of an earlier run");
  require_whole();
  int number = 0;
  if (cgio_open_file(name.c_str(), CGIO_MODE_READ, CGIO_FILE_NONE, &number) != CGIO_ERR_NONE) {
    refuse("is damaged, or another program is writing it: the CGNS library cannot open it");
  }
  number_ = number;
  cgio_get_root_id(number_, &root_);
}

StoredFile::~StoredFile() { cgio_close_file(number_); }

void StoredFile::refuse(const std::string& reason) const { throw InputError(path_.string() + ' ' + reason); }

void StoredFile::require_whole() const {
  if (bytes_ == 0) refuse("is empty; give the solution.cgns of a run that finished writing it");
  std::array<char, 64> buffer{};
  const ssize_t count = ::pread(descriptor_.number(), buffer.data(), buffer.size(), 0);
  if (count <= 0) refuse("cannot be read: " + std::generic_category().message(errno));
  const std::string_view head(buffer.data(), count);
  if (head.find(adf_signature) != std::string_view::npos) {
    refuse("is a CGNS file (ADF) from another program; only a solution.cgns that bladerow wrote can be used");
  }
  if (!hdf5_signature.starts_with(head.substr(0, hdf5_signature.size()))) {
    refuse("is not a CGNS file; give the solution.cgns of an earlier run");
  }
  const std::optional<std::uint64_t> length = stated_length(head);
  if (!length || *length > bytes_) {
    refuse(fmt::format("is truncated: it has only {}{} bytes; copy it again, or run the case afresh", bytes_,
                       length ? fmt::format(" of its {}", *length) : ""));
  }
}

bool StoredFile::has(const std::string& path) const {
  return unverified_.contains(path) || Node(*this, path).found();
}

void StoredFile::verify(const std::string& path, const Checksum& found) const {
  const auto expected = unverified_.find(path);
  if (expected == unverified_.end()) return;
  if (expected->second != found) throw std::runtime_error(path + " does not match its checksum");
  unverified_.erase(expected);
}

std::vector<std::string> StoredFile::children(const std::string& path) const {
  const Node node(*this, path);
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    // The CGNS library's own data has a leading space.
    if (*name != ' ') static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  // The CGNS library asks for the names in order, and HDF5 1.10 crashes in sorting those of a damaged group.
  require(node.found() && H5Literate(node.group(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names) >= 0,
          path);
  return names;
}

bool StoredFile::is_array(const std::string& path) const {
  std::array<char, CGIO_MAX_LABEL_LENGTH + 1> label{};
  require(Node(*this, path).ask(cgio_get_label, label.data()), path);
  return std::strcmp(label.data(), "DataArray_t") == 0;
}

template <class Values>
Values StoredFile::read(const std::string& path, const char* type) const {
  const Node node(*this, path);
  int rank = 0;
  std::array<cgsize_t, most_dimensions> sizes{};
  require(node.ask(cgio_get_dimensions, &rank, sizes.data()) && rank > 0, path);
  double count = 1;
  for (int axis = 0; axis < rank; ++axis) count *= static_cast<double>(sizes.at(axis));
  // Nothing is stored compressed, so a size beyond the file's is damage and must not be allocated.
  require(count > 0 && count * sizeof(typename Values::value_type) <= static_cast<double>(bytes_), path);
  Values values(static_cast<std::size_t>(count), 0);
  require(node.ask(cgio_read_all_data_type, type, static_cast<void*>(values.data())), path);
  Checksum found;
  found.add(std::as_bytes(std::span(values)));
  verify(path, found);
  return values;
}

std::string StoredFile::text(const std::string& path) const { return read<std::string>(path, "C1"); }

float StoredFile::single(const std::string& path) const { return read<std::vector<float>>(path, "R4")[0]; }

std::vector<double> StoredFile::doubles(const std::string& path) const {
  return read<std::vector<double>>(path, "R8");
}

void StoredFile::read_layers(const std::string& path, std::size_t size, int count,
                             const std::vector<int>& layers,
                             const std::function<void(std::size_t, const std::vector<double>&)>& take) const {
  const Node node(*this, path);
  int rank = 0;
  Indices last{};
  require(node.ask(cgio_get_dimensions, &rank, last.data()) && rank > 0, path);
  const double total = std::accumulate(last.begin(), last.begin() + rank, 1.0, std::multiplies());
  const cgsize_t slowest = last.at(rank - 1);
  require(total == static_cast<double>(size) * count && slowest % count == 0 &&
              total * sizeof(double) <= static_cast<double>(bytes_),
          path);
  const cgsize_t thickness = slowest / count;
  std::vector<double> values(size);
  const bool verifying = unverified_.contains(path);
  Checksum found;
  for (int layer = 0; layer < count; ++layer) {
    const auto wanted = std::ranges::lower_bound(layers, layer);
    const bool taken = wanted != layers.end() && *wanted == layer;
    if (!taken && !verifying) continue;
    require(node.read_run(rank, last, layer * thickness, (layer + 1) * thickness, "R8", size, values.data()),
            path);
    if (verifying) found.add(std::as_bytes(std::span(values)));
    if (taken) take(wanted - layers.begin(), values);
  }
  verify(path, found);
}

void StoredFile::verify_rest() const {
  constexpr std::size_t piece_bytes = 1U << 22U;
  std::vector<std::byte> piece;
  for (const auto& [path, expected] : Checksums(unverified_)) {
    const Node node(*this, path);
    int rank = 0;
    Indices sizes{};
    std::array<char, CGIO_MAX_DATATYPE_LENGTH + 1> type{};
    require(node.ask(cgio_get_dimensions, &rank, sizes.data()) && rank > 0 && sizes.at(rank - 1) > 0 &&
                node.ask(cgio_get_data_type, type.data()) && expected.bytes <= bytes_,
            path);
    const std::size_t width = type[1] == '8' ? 8 : type[1] == '4' ? 4 : 1;
    const cgsize_t layers = sizes.at(rank - 1);
    const std::size_t layer_bytes = expected.bytes / layers;
    const auto step = static_cast<cgsize_t>(piece_bytes / (layer_bytes + 1) + 1);
    Checksum found;
    for (cgsize_t from = 0, count = 0; from < layers; from += count) {
      count = std::min<cgsize_t>(step, layers - from);
      piece.resize(count * layer_bytes);
      require(node.read_run(rank, sizes, from, from + count, type.data(), piece.size() / width, piece.data()),
              path);
      found.add(piece);
    }
    verify(path, found);
  }
}

}  // namespace bladerow::cgns
