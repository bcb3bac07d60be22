# Gathers the INSTRUCTION rows of isa/families/ into the table's list and the kernels' macros.
# Run as a script, with SOURCE and BINARY set.
file(GLOB families ${SOURCE}/isa/families/*.c)
set(names "")
foreach(family ${families})
    file(READ ${family} text)
    string(REGEX MATCHALL "\nINSTRUCTION\\([ \n]*[A-Z0-9_]+,[ \n]*(\\.changes = [12])?" rows "${text}")
    foreach(row ${rows})
        string(REGEX MATCH "\\([ \n]*([A-Z0-9_]+),[ \n]*(\\.changes = ([12]))?" row "${row}")
        list(APPEND names ${CMAKE_MATCH_1})
        set(changes_${CMAKE_MATCH_1} ${CMAKE_MATCH_3})
    endforeach()
endforeach()
list(SORT names)

set(issue_ PTO_ISSUE)
set(issue_1 PTO_ISSUE_CHANGING)
set(issue_2 PTO_ISSUE_CHANGING_TWO)
set(macros "")
set(list "")
foreach(name ${names})
    string(APPEND macros "#define ${name}(...) ${issue_${changes_${name}}}(\"${name}\", __VA_ARGS__)\n")
    string(APPEND list " X(${name})")
endforeach()

# These keep their dates while their text is unchanged, so an edit to a family rebuilds only it.
file(CONFIGURE OUTPUT ${BINARY}/generated/instruction_list.h
     CONTENT "#define INSTRUCTION_LIST(X)${list}\n")
file(CONFIGURE OUTPUT ${BINARY}/include/ptosim/instructions.h @ONLY CONTENT [[
/* Generated from the instruction table. `ptosim isa MNEMONIC` gives the operands of each. */
#ifndef PTOSIM_INSTRUCTIONS_H
#define PTOSIM_INSTRUCTIONS_H

#include <ptosim/issue.h>

@macros@
#endif
]])
file(TOUCH ${BINARY}/instruction_list.stamp)
