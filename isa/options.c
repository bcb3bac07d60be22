#include "isa/options.h"

#define OPTION_ROW(group, name) [PTO_OPTION_##name] = {GROUP_##group, "PTO_" #name},
static const struct {
    enum option_group group;
    const char *name;
} options[PTO_OPTION_CODE_COUNT] = {PTO_OPTIONS(OPTION_ROW)};

enum option_group option_group(enum pto_option_code code)
{
    return options[code].group;
}

const char *option_name(enum pto_option_code code)
{
    return options[code].name;
}

const char *option_group_name(enum option_group group)
{
#define GROUP_NAME(name) #name,
    static const char *const names[] = {OPTION_GROUPS(GROUP_NAME)};
    return names[group];
}
