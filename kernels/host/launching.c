#include "launching.h"

#include <stdio.h>

aclError refuse_arguments(const char *function, const char *wanted)
{
    fprintf(stderr, "ptosim: %s needs %s\n", function, wanted);
    return ACL_ERROR_INVALID_PARAM;
}

bool sizes_fit(int64_t least, const int64_t *sizes, size_t count)
{
    double product = 1;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] < least || sizes[i] > INT32_MAX)
            return false;
        product *= (double)sizes[i];
    }
    return product <= 0x1p46;
}

static int64_t cores(aclrtDevAttr kind)
{
    int64_t count = 0;
    return aclrtGetDeviceInfo(0, kind, &count) == ACL_SUCCESS && count > 0 ? count : 1;
}

int64_t vector_cores(void)
{
    return cores(ACL_DEV_ATTR_VECTOR_CORE_NUM);
}

int64_t cube_cores(void)
{
    return cores(ACL_DEV_ATTR_CUBE_CORE_NUM);
}

aclError finish_with_workspace(aclError launched, void *workspace, aclrtStream stream)
{
    aclError finished = aclrtSynchronizeStream(stream);
    aclError freed = aclrtFree(workspace);
    return launched ? launched : finished ? finished : freed;
}
