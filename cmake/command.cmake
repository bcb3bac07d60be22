# The command holds the library's objects itself, since it reaches names that the library hides.
# It exports the public ones to the kernels that it loads.
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
file(GLOB template_files CONFIGURE_DEPENDS sim/cli/template/*.in)
ptosim_embed(command_sources template sim/cli/template ${template_files})
file(GLOB_RECURSE lesson_files CONFIGURE_DEPENDS kernels/lessons/*)
ptosim_embed(command_sources lessons kernels/lessons ${lesson_files})
file(GLOB page_files CONFIGURE_DEPENDS sim/report/page/*)
ptosim_embed(command_sources page sim/report/page ${page_files})
ptosim_add_objects(command_objects ${command_sources})

add_executable(ptosim_command sim/cli/main.c ${command_objects} ${library_objects})
target_link_libraries(ptosim_command PRIVATE ptosim_settings)
set_target_properties(ptosim_command PROPERTIES OUTPUT_NAME ptosim ENABLE_EXPORTS ON)
