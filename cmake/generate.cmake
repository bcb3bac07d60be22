# What the build writes before it compiles: the instruction list, and embedded files.
file(GLOB public_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*/*.h)
foreach(header ${public_headers})
    get_filename_component(folder ${PROJECT_BINARY_DIR}/${header} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${PROJECT_BINARY_DIR}/${header} SYMBOLIC)
endforeach()

file(GLOB family_sources CONFIGURE_DEPENDS isa/families/*.c)
add_custom_command(
    OUTPUT ${PROJECT_BINARY_DIR}/instruction_list.stamp
    BYPRODUCTS ${PROJECT_BINARY_DIR}/include/ptosim/instructions.h
               ${PROJECT_BINARY_DIR}/generated/instruction_list.h
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBINARY=${PROJECT_BINARY_DIR}
            -P ${PROJECT_SOURCE_DIR}/cmake/list_instructions.cmake
    DEPENDS ${family_sources} ${PROJECT_SOURCE_DIR}/cmake/list_instructions.cmake
    COMMENT "Listing the instructions" VERBATIM)
add_custom_target(ptosim_instruction_list DEPENDS ${PROJECT_BINARY_DIR}/instruction_list.stamp)

# Appends to the list `sources` a file that defines `embedded_<name>`: see sim/files/embedded.h.
# The files are named by their paths below `folder`.
function(ptosim_embed sources name folder)
    set(bytes "")
    set(rows "")
    foreach(path ${ARGN})
        file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR}/${folder} ${path})
        string(MAKE_C_IDENTIFIER "${name}_${relative}" symbol)
        string(APPEND bytes "EMBED_TEXT(${symbol}, \"${path}\");\n")
        string(APPEND rows "    {\"${relative}\", ${symbol}},\n")
    endforeach()
    set(output ${PROJECT_BINARY_DIR}/generated/embedded_${name}.c)
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "sim/files/embedded.h"
@bytes@const struct embedded_file embedded_@name@[] = {
@rows@    {0}};
]])
    set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${ARGN}")
    set(${sources} ${${sources}} ${output} PARENT_SCOPE)
endfunction()
