/* Devices, contexts, streams, events and memory. */
#ifndef PTOSIM_ACL_RT_H
#define PTOSIM_ACL_RT_H

#include <acl/acl_base.h>

/* ---- The device, whose id is 0, and its contexts ---- */

typedef enum aclrtDevAttr {
    ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
    ACL_DEV_ATTR_CUBE_CORE_NUM = 102,
    ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
    ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE = 204,
    ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE = 301,
    ACL_DEV_ATTR_L2_CACHE_SIZE = 302
} aclrtDevAttr;

PTO_API aclError aclrtSetDevice(int32_t device);
PTO_API aclError aclrtResetDevice(int32_t device);
PTO_API aclError aclrtResetDeviceForce(int32_t device);
PTO_API aclError aclrtGetDevice(int32_t *device);
PTO_API aclError aclrtGetDeviceCount(uint32_t *count);
PTO_API aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value);
PTO_API const char *aclrtGetSocName(void);

PTO_API aclError aclrtCreateContext(aclrtContext *context, int32_t device);
PTO_API aclError aclrtDestroyContext(aclrtContext context);
PTO_API aclError aclrtSetCurrentContext(aclrtContext context);
PTO_API aclError aclrtGetCurrentContext(aclrtContext *context);

/* Timeouts are simulated milliseconds; -1 is none. */
PTO_API aclError aclrtSynchronizeDevice(void);
PTO_API aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout_ms);

/* ---- Streams. NULL is the default stream of the thread's context. ---- */

#define ACL_STREAM_FAST_LAUNCH 0x1u
#define ACL_STREAM_FAST_SYNC 0x2u
#define ACL_CONTINUE_ON_FAILURE 0x0u
#define ACL_STOP_ON_FAILURE 0x1u

typedef enum aclrtStreamStatus {
    ACL_STREAM_STATUS_COMPLETE = 0,
    ACL_STREAM_STATUS_NOT_READY = 1,
    ACL_STREAM_STATUS_RESERVED = 0xFFFF
} aclrtStreamStatus;

PTO_API aclError aclrtCreateStream(aclrtStream *stream);
PTO_API aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority,
                                             uint32_t flags);
PTO_API aclError aclrtDestroyStream(aclrtStream stream);
PTO_API aclError aclrtSynchronizeStream(aclrtStream stream);
PTO_API aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms);
PTO_API aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status);
PTO_API aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);

/* ---- Events ---- */

#define ACL_EVENT_SYNC 0x1u
#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 0x2u
#define ACL_EVENT_TIME_LINE 0x8u

/* These two give COMPLETE opposite numbers. */
typedef enum aclrtEventRecordedStatus {
    ACL_EVENT_RECORDED_STATUS_NOT_READY = 0,
    ACL_EVENT_RECORDED_STATUS_COMPLETE = 1
} aclrtEventRecordedStatus;

typedef enum aclrtEventStatus {
    ACL_EVENT_STATUS_COMPLETE = 0,
    ACL_EVENT_STATUS_NOT_READY = 1,
    ACL_EVENT_STATUS_RESERVED = 2
} aclrtEventStatus;

PTO_API aclError aclrtCreateEvent(aclrtEvent *event);
PTO_API aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags);
PTO_API aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags);
PTO_API aclError aclrtDestroyEvent(aclrtEvent event);
PTO_API aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
PTO_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
PTO_API aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
PTO_API aclError aclrtSynchronizeEvent(aclrtEvent event);
PTO_API aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout_ms);
PTO_API aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status);
PTO_API aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus *status);
PTO_API aclError aclrtEventElapsedTime(float *ms, aclrtEvent start, aclrtEvent end);

/* ---- Memory ---- */

/* Every policy gives the same memory. */
typedef enum aclrtMemMallocPolicy {
    ACL_MEM_MALLOC_HUGE_FIRST = 0,
    ACL_MEM_MALLOC_HUGE_ONLY = 1,
    ACL_MEM_MALLOC_NORMAL_ONLY = 2,
    ACL_MEM_MALLOC_HUGE_FIRST_P2P = 3,
    ACL_MEM_MALLOC_HUGE_ONLY_P2P = 4,
    ACL_MEM_MALLOC_NORMAL_ONLY_P2P = 5,
    ACL_MEM_MALLOC_HUGE1G_ONLY = 6,
    ACL_MEM_MALLOC_HUGE1G_ONLY_P2P = 7,
    ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100,
    ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000,
    ACL_MEM_ACCESS_USER_SPACE_READONLY = 0x100000
} aclrtMemMallocPolicy;

typedef enum aclrtMallocAttrType {
    ACL_RT_MEM_ATTR_RSV = 0,
    ACL_RT_MEM_ATTR_MODULE_ID = 1,
    ACL_RT_MEM_ATTR_DEVICE_ID = 2
} aclrtMallocAttrType;

typedef union aclrtMallocAttrValue {
    uint16_t moduleId;
    uint32_t deviceId;
    uint8_t rsv[8];
} aclrtMallocAttrValue;

typedef struct aclrtMallocAttribute {
    aclrtMallocAttrType attr;
    aclrtMallocAttrValue value;
} aclrtMallocAttribute;

typedef struct aclrtMallocConfig {
    aclrtMallocAttribute *attrs;
    size_t numAttrs;
} aclrtMallocConfig;

typedef enum aclrtMemAttr {
    ACL_DDR_MEM = 0,
    ACL_HBM_MEM = 1,
    ACL_DDR_MEM_HUGE = 2,
    ACL_DDR_MEM_NORMAL = 3,
    ACL_HBM_MEM_HUGE = 4,
    ACL_HBM_MEM_NORMAL = 5,
    ACL_DDR_MEM_P2P_HUGE = 6,
    ACL_DDR_MEM_P2P_NORMAL = 7,
    ACL_HBM_MEM_P2P_HUGE = 8,
    ACL_HBM_MEM_P2P_NORMAL = 9,
    ACL_HBM_MEM_HUGE1G = 10,
    ACL_HBM_MEM_P2P_HUGE1G = 11,
    ACL_MEM_NORMAL = 12,
    ACL_MEM_HUGE = 13,
    ACL_MEM_HUGE1G = 14,
    ACL_MEM_P2P_NORMAL = 15,
    ACL_MEM_P2P_HUGE = 16,
    ACL_MEM_P2P_HUGE1G = 17
} aclrtMemAttr;

PTO_API aclError aclrtMalloc(void **pointer, size_t bytes, aclrtMemMallocPolicy policy);
PTO_API aclError aclrtMallocAlign32(void **pointer, size_t bytes, aclrtMemMallocPolicy policy);
PTO_API aclError aclrtMallocWithCfg(void **pointer, size_t bytes, aclrtMemMallocPolicy policy,
                                    aclrtMallocConfig *config);
PTO_API aclError aclrtMallocHost(void **pointer, size_t bytes);
/* Neither waits for queued work. */
PTO_API aclError aclrtFree(void *pointer);
PTO_API aclError aclrtFreeHost(void *pointer);
PTO_API aclError aclrtGetMemInfo(aclrtMemAttr attribute, size_t *free_bytes, size_t *total_bytes);

/* ---- Copies and sets. Those without a stream wait for no stream. ---- */

/* The pointers decide the direction. */
typedef enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST = 0,
    ACL_MEMCPY_HOST_TO_DEVICE = 1,
    ACL_MEMCPY_DEVICE_TO_HOST = 2,
    ACL_MEMCPY_DEVICE_TO_DEVICE = 3,
    ACL_MEMCPY_DEFAULT = 4,
    ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE = 5,
    ACL_MEMCPY_INNER_DEVICE_TO_DEVICE = 6,
    ACL_MEMCPY_INTER_DEVICE_TO_DEVICE = 7
} aclrtMemcpyKind;

typedef enum aclrtCmoType {
    ACL_RT_CMO_TYPE_PREFETCH = 0,
    ACL_RT_CMO_TYPE_WRITEBACK = 1,
    ACL_RT_CMO_TYPE_INVALID = 2,
    ACL_RT_CMO_TYPE_FLUSH = 3
} aclrtCmoType;

PTO_API aclError aclrtMemcpy(void *to, size_t room_bytes, const void *from, size_t bytes,
                             aclrtMemcpyKind kind);
PTO_API aclError aclrtMemcpyAsync(void *to, size_t room_bytes, const void *from, size_t bytes,
                                  aclrtMemcpyKind kind, aclrtStream stream);
PTO_API aclError aclrtMemcpy2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t row_bytes, size_t rows, aclrtMemcpyKind kind);
PTO_API aclError aclrtMemcpy2dAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                    size_t row_bytes, size_t rows, aclrtMemcpyKind kind,
                                    aclrtStream stream);
PTO_API aclError aclrtMemset(void *to, size_t room_bytes, int32_t byte, size_t bytes);
PTO_API aclError aclrtMemsetAsync(void *to, size_t room_bytes, int32_t byte, size_t bytes,
                                  aclrtStream stream);
PTO_API aclError aclrtCmoAsync(void *pointer, size_t bytes, aclrtCmoType type, aclrtStream stream);

/* ---- Managed memory, which both the host and kernels use through one pointer ---- */

#define ACL_RT_MEM_ATTACH_GLOBAL 0x1u

typedef enum aclrtMemManagedLocationType {
    ACL_MEM_LOCATIONTYPE_INVALID = 0,
    ACL_MEM_LOCATIONTYPE_DEVICE = 1,
    ACL_MEM_LOCATIONTYPE_HOST = 2,
    ACL_MEM_LOCATIONTYPE_HOST_NUMA = 3,
    ACL_MEM_LOCATIONTYPE_HOST_NUMA_CURRENT = 4
} aclrtMemManagedLocationType;

typedef struct aclrtMemManagedLocation {
    aclrtMemManagedLocationType type;
    int32_t id;
} aclrtMemManagedLocation;

typedef enum aclrtMemManagedAdviseType {
    ACL_MEM_ADVISE_SET_READ_MOSTLY = 0,
    ACL_MEM_ADVISE_UNSET_READ_MOSTLY = 1,
    ACL_MEM_ADVISE_SET_PREFERRED_LOCATION = 2,
    ACL_MEM_ADVISE_UNSET_PREFERRED_LOCATION = 3,
    ACL_MEM_ADVISE_SET_ACCESSED_BY = 4,
    ACL_MEM_ADVISE_UNSET_ACCESSED_BY = 5
} aclrtMemManagedAdviseType;

typedef enum aclrtMemManagedRangeAttribute {
    ACL_MEM_RANGE_ATTRIBUTE_READ_MOSTLY = 1,
    ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION = 2,
    ACL_MEM_RANGE_ATTRIBUTE_ACCESSED_BY = 3,
    ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE = 4,
    ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID = 5,
    ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION = 6,
    ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE = 7,
    ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID = 8
} aclrtMemManagedRangeAttribute;

/* `flags` is ACL_RT_MEM_ATTACH_GLOBAL. aclrtFree frees it. */
PTO_API aclError aclrtMemAllocManaged(void **pointer, uint64_t bytes, uint32_t flags);
/* A range stands for all the pages that it reaches into. */
PTO_API aclError aclrtMemManagedAdvise(const void *pointer, uint64_t bytes,
                                       aclrtMemManagedAdviseType advice,
                                       aclrtMemManagedLocation location);
PTO_API aclError aclrtMemManagedPrefetchAsync(const void *pointer, size_t bytes,
                                              aclrtMemManagedLocation location, uint32_t flags,
                                              aclrtStream stream);
/* Location i serves the ranges from first_ranges[i] up to the next location's first. */
PTO_API aclError aclrtMemManagedPrefetchBatchAsync(const void **pointers, size_t *bytes,
                                                   size_t count, aclrtMemManagedLocation *locations,
                                                   size_t *first_ranges, size_t location_count,
                                                   uint64_t flags, aclrtStream stream);
/* Each answer is an int32_t, or for ACCESSED_BY a list of them. */
PTO_API aclError aclrtMemManagedGetAttr(aclrtMemManagedRangeAttribute attribute,
                                        const void *pointer, size_t bytes, void *answer,
                                        size_t answer_bytes);
PTO_API aclError aclrtMemManagedGetAttrs(aclrtMemManagedRangeAttribute *attributes, size_t count,
                                         const void *pointer, size_t bytes, void **answers,
                                         size_t *answer_bytes);

/* ---- Source lines for diagnostics. Defining PTOSIM_PLAIN_ACL leaves these macros out. ---- */

PTO_API void pto_note_call(const char *name, const char *file, int line);

#ifndef PTOSIM_PLAIN_ACL
#ifdef __cplusplus
/* It is a call, so that ::aclrtFree(p) compiles. */
template <class F> F *pto_located_(F *function, const char *name, const char *file, int line)
{
    pto_note_call(name, file, line);
    return function;
}
#define PTO_LOCATED_(name) pto_located_(name, #name, __FILE__, __LINE__)
#else
#define PTO_LOCATED_(name) (pto_note_call(#name, __FILE__, __LINE__), name)
#endif

#define aclrtMalloc(...) PTO_LOCATED_(aclrtMalloc)(__VA_ARGS__)
#define aclrtMallocAlign32(...) PTO_LOCATED_(aclrtMallocAlign32)(__VA_ARGS__)
#define aclrtMallocWithCfg(...) PTO_LOCATED_(aclrtMallocWithCfg)(__VA_ARGS__)
#define aclrtMallocHost(...) PTO_LOCATED_(aclrtMallocHost)(__VA_ARGS__)
#define aclrtMemAllocManaged(...) PTO_LOCATED_(aclrtMemAllocManaged)(__VA_ARGS__)
#define aclrtFree(...) PTO_LOCATED_(aclrtFree)(__VA_ARGS__)
#define aclrtFreeHost(...) PTO_LOCATED_(aclrtFreeHost)(__VA_ARGS__)
#define aclrtMemcpy(...) PTO_LOCATED_(aclrtMemcpy)(__VA_ARGS__)
#define aclrtMemcpyAsync(...) PTO_LOCATED_(aclrtMemcpyAsync)(__VA_ARGS__)
#define aclrtMemcpy2d(...) PTO_LOCATED_(aclrtMemcpy2d)(__VA_ARGS__)
#define aclrtMemcpy2dAsync(...) PTO_LOCATED_(aclrtMemcpy2dAsync)(__VA_ARGS__)
#define aclrtMemset(...) PTO_LOCATED_(aclrtMemset)(__VA_ARGS__)
#define aclrtMemsetAsync(...) PTO_LOCATED_(aclrtMemsetAsync)(__VA_ARGS__)
#define aclrtCmoAsync(...) PTO_LOCATED_(aclrtCmoAsync)(__VA_ARGS__)
#define aclrtMemManagedAdvise(...) PTO_LOCATED_(aclrtMemManagedAdvise)(__VA_ARGS__)
#define aclrtMemManagedPrefetchAsync(...) PTO_LOCATED_(aclrtMemManagedPrefetchAsync)(__VA_ARGS__)
#define aclrtStreamWaitEvent(...) PTO_LOCATED_(aclrtStreamWaitEvent)(__VA_ARGS__)
#endif

#endif
