#pragma once

#include "io/import/machine.hpp"
#include "mesh/meridian.hpp"

namespace bladerow::foreign {

/// Distance along a machine's passage as its case will measure it: x, or meridional distance if it is bent.
class Course {
 public:
  /// Throws InputError for bent walls that cross.
  explicit Course(const Machine& machine);

  bool bent() const { return bend_.has_value(); }
  double along(Vec2 point) const { return bend_ ? bend_->locate(point).x : point.x; }

  /// Where both walls have started, and where the first of them stops.
  Vec2 ends() const { return ends_; }

  /// The unit vector along the middle of a bent passage.
  Vec2 heading(double along) const;

  /// The angle through which the passage turns within a span of a place; 0 unless it is bent.
  double turning(double along) const;

  struct Reach {
    double front = HUGE_VAL;
    double back = -HUGE_VAL;
    double chord = 0;  ///< of the longest section
  };
  Reach reach(const Blade& blade) const;

 private:
  std::optional<Meridian> bend_;
  Vec2 ends_;
};

}  // namespace bladerow::foreign
