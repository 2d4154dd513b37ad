# Builds view_template.py into the library as a raw string literal, for view_script.cpp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS view_template.py)
file(READ view_template.py view_template)
file(CONFIGURE OUTPUT generated/view_template.inc CONTENT "R\"script(@view_template@)script\"\n" @ONLY)
