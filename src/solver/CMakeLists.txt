bladerow_library(solver bladerow_io)
