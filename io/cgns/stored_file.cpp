#include "io/cgns/stored_file.hpp"

#include <cgns_io.h>
#include <fmt/format.h>

#include <array>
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

  /// Calls a function of the library on this node, and says whether that went well.
  template <class Function, class... Arguments>
  bool ask(Function function, Arguments... arguments) const {
    return found_ && function(file_, id_, arguments...) == CGIO_ERR_NONE;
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

bool StoredFile::has(const std::string& path) const { return Node(*this, path).found(); }

std::vector<std::string> StoredFile::children(const std::string& path) const {
  const Node node(*this, path);
  int count = 0;
  require(node.ask(cgio_number_children, &count), path);
  if (count <= 0) return {};
  constexpr int width = CGIO_MAX_NAME_LENGTH + 1;
  std::string packed(static_cast<std::size_t>(count) * width, '\0');
  require(node.ask(cgio_children_names, 1, count, width, &count, packed.data()), path);
  std::vector<std::string> names;
  names.reserve(count);
  for (int n = 0; n < count; ++n) names.emplace_back(&packed.at(n * width));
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
  using Indices = std::array<cgsize_t, most_dimensions>;
  const Node node(*this, path);
  int rank = 0;
  Indices last{};
  require(node.ask(cgio_get_dimensions, &rank, last.data()) && rank > 0, path);
  const double total = std::accumulate(last.begin(), last.begin() + rank, 1.0, std::multiplies());
  cgsize_t& slowest = last.at(rank - 1);
  require(total == static_cast<double>(size) * count && slowest % count == 0 &&
              total * sizeof(double) <= static_cast<double>(bytes_),
          path);
  const cgsize_t thickness = slowest / count;
  Indices ones{};
  ones.fill(1);
  Indices first = ones;
  std::vector<double> values(size);
  const auto length = static_cast<cgsize_t>(size);
  for (std::size_t n = 0; n < layers.size(); ++n) {
    first.at(rank - 1) = layers[n] * thickness + 1;
    slowest = (layers[n] + 1) * thickness;
    require(node.ask(cgio_read_data_type, first.data(), last.data(), ones.data(), "R8", 1, &length,
                     ones.data(), &length, ones.data(), static_cast<void*>(values.data())),
            path);
    take(n, values);
  }
}

}  // namespace bladerow::cgns
