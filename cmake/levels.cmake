# Inner loops are written once and compiled for each CPU level: see isa/level.h.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(all_levels baseline avx2 avx512)
    # The generic tuning clears small structs with `rep stos`, which costs more than their use.
    set(plain_flags -mtune=skylake)
else()
    set(all_levels baseline)
endif()
set(PTOSIM_LEVELS "${all_levels}" CACHE STRING "The CPU levels to build, worst first")

set(level_flags_avx2 -march=x86-64-v3)
set(level_flags_avx512 -march=x86-64-v4)

list(TRANSFORM PTOSIM_LEVELS REPLACE "(.+)" "X(\\1, name)" OUTPUT_VARIABLE level_list)
list(JOIN level_list " " level_list)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/built_levels.h
     CONTENT "#define BUILT_LEVELS(X, name) ${level_list}\n")

function(ptosim_add_object_library name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE ptosim_settings)
    add_dependencies(${name} ptosim_instruction_list)
endfunction()

# Compiles the sources and sets `name` to their objects. Those in a folder named simd or families
# are compiled once for each level.
function(ptosim_add_objects name)
    set(plain ${ARGN})
    set(per_level ${ARGN})
    list(FILTER plain EXCLUDE REGEX "/(simd|families)/[^/]+$")
    list(REMOVE_ITEM per_level ${plain})

    ptosim_add_object_library(ptosim_${name} ${plain})
    target_compile_options(ptosim_${name} PRIVATE ${plain_flags})
    set(objects $<TARGET_OBJECTS:ptosim_${name}>)
    if(per_level)
        foreach(level ${PTOSIM_LEVELS})
            set(target ptosim_${name}_${level})
            ptosim_add_object_library(${target} ${per_level})
            target_compile_definitions(${target} PRIVATE SIMD_LEVEL=${level})
            target_compile_options(${target} PRIVATE ${level_flags_${level}})
            list(APPEND objects $<TARGET_OBJECTS:${target}>)
        endforeach()
    endif()
    set(${name} ${objects} PARENT_SCOPE)
endfunction()
