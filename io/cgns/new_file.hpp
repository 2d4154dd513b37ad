#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "io/cgns/checksum.hpp"
#include "io/cgns/library.hpp"

namespace bladerow::cgns {

/// Powers of mass, length, time, temperature and angle. All zero is a pure number.
using Exponents = std::array<float, 5>;

namespace units {
inline constexpr Exponents none{};
inline constexpr Exponents length{0, 1};
inline constexpr Exponents angle{0, 0, 0, 0, 1};
inline constexpr Exponents angular_speed{0, 0, -1, 0, 1};
inline constexpr Exponents velocity{0, 1, -1};
inline constexpr Exponents density{1, -3};
inline constexpr Exponents momentum{1, -2, -1};
inline constexpr Exponents pressure{1, -1, -2};
inline constexpr Exponents temperature{0, 0, 0, 1};
inline constexpr Exponents gas_constant{0, 2, -2, -1};
inline constexpr Exponents viscosity{1, -1, -1};
inline constexpr Exponents kinematic_viscosity{0, 2, -1};
inline constexpr Exponents rate{0, 0, -1};
inline constexpr Exponents rate_squared{0, 0, -2};
inline constexpr Exponents pressure_laplacian{1, -3, -2};
}  // namespace units

/// A CGNS file that is being written. Paths start below its one base. Every failure is a MachineError.
class NewFile {
 public:
  explicit NewFile(std::filesystem::path path);
  ~NewFile();

  /// The library's number for the file.
  int number() const { return number_; }

  /// Takes the result of each call of the library.
  void check(int status) const;

  /// Makes this the node under which the library's next calls write.
  void go(const std::string& path) const;

  /// Gives an array its units.
  void tag(const std::string& path, const Exponents& exponents) const;

  /// Takes data that was written to a node into its checksum. The pieces must come in the order in which
  /// they are stored, each with the number of bytes before it.
  void vouch_for(const std::string& path, std::span<const std::byte> piece, std::size_t offset = 0) const;

  void write_text(const std::string& parent, const char* name, const std::string& text) const;
  void write_scalar(const std::string& parent, const char* name, double value,
                    const Exponents& exponents) const;

  /// Stores the checksums under our own node. A full disk may show only here.
  void close();

 private:
  LibraryLock lock_;
  std::filesystem::path path_;
  Descriptor folder_;
  int number_ = 0;
  mutable Checksums checksums_;  // like the file itself, they grow through a const handle
};

}  // namespace bladerow::cgns
