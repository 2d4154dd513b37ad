bladerow_library(bc bladerow_physics)
