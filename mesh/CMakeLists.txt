bladerow_library(mesh)
