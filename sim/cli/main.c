#include "sim/cli/command.h"

int main(int count G_GNUC_UNUSED, char **arguments)
{
    return command_main(arguments);
}
