/* Defining kernels and queueing them on a stream. */
#ifndef PTOSIM_LAUNCH_H
#define PTOSIM_LAUNCH_H

#include <ptosim/issue.h>

typedef struct pto_parameter {
    const char *name;
    const char *type;
    pto_operand_kind kind;
    bool is_unsigned;
    size_t offset, bytes; /* within the kernel's packed arguments */
} pto_parameter;

typedef struct pto_kernel {
    const char *name;
    const char *file;
    int line;
    pto_kernel_kind kind;
    void (*entry)(const void *arguments);
    const pto_parameter *parameters; /* ends with a NULL name */
    size_t argument_bytes;
} pto_kernel;

/* Copies the packed arguments, queues the kernel on an aclrtStream and returns an aclError. */
PTO_API int pto_launch(const pto_kernel *kernel, int64_t blocks, void *stream,
                       const void *arguments, const char *file, int line);

/* Every kernel announces itself when it is loaded, so that a case file can name it. */
PTO_API void pto_register_kernel(const pto_kernel *kernel);

/* clang-format off */
#ifdef __cplusplus
#define PTO_LINKAGE_ extern "C"
#define PTO_IS_UNSIGNED_(x) pto_is_unsigned_((decltype(x) *)0, 0)
template <class T> constexpr auto pto_is_unsigned_(T *, int) -> decltype(T(1) * 1, true)
{
    return T(-1) > T(0);
}
template <class T> constexpr bool pto_is_unsigned_(T *, long) { return false; }
#else
#define PTO_LINKAGE_ extern
#define PTO_IS_UNSIGNED_(x) \
    _Generic((x), bool: 1, unsigned char: 1, unsigned short: 1, unsigned: 1, unsigned long: 1, \
             unsigned long long: 1, default: 0)
#endif

#define PTO_TYPED_(pair) PTO_TYPED_PAIR_ pair
#define PTO_TYPED_PAIR_(type, name) , type name
#define PTO_UNUSED_(pair) PTO_UNUSED_PAIR_ pair
#define PTO_UNUSED_PAIR_(type, name) type name __attribute__((unused))
#define PTO_FIELD_(pair) PTO_FIELD_PAIR_ pair
#define PTO_FIELD_PAIR_(type, name) type name;
#define PTO_NAME_(pair) PTO_NAME_PAIR_ pair
#define PTO_NAME_PAIR_(type, name) name,
#define PTO_UNPACK_(pair) PTO_UNPACK_PAIR_ pair
#define PTO_UNPACK_PAIR_(type, name) ((const pto_packed_ *)pto_arguments_)->name
#define PTO_DESCRIBE_(pair) PTO_DESCRIBE_PAIR_ pair
#define PTO_DESCRIBE_PAIR_(type, name) \
    {#name, #type, (pto_operand_kind)PTO_KIND_(((pto_packed_ *)0)->name), \
     PTO_IS_UNSIGNED_(((pto_packed_ *)0)->name), offsetof(pto_packed_, name), sizeof(type)},

#define PTO_BODY_(name, ...) \
    static void pto_body_##name(PTO_FIRST_(__VA_OPT__(,) void) \
                                PTO_EACH_(PTO_UNUSED_, PTO_COMMA_, __VA_ARGS__))
#define PTO_FIRST_(first, ...) first

#define PTO_LAUNCHER_(name, ...) \
    int pto_launch_##name(const char *pto_file_, int pto_line_, int64_t pto_blocks_, \
                          void *pto_stream_ PTO_EACH_(PTO_TYPED_, PTO_NOTHING_, __VA_ARGS__))

/* Lets this file launch a kernel that another file defines. */
#define PTO_DECLARE_KERNEL(name, ...) PTO_LINKAGE_ PTO_LAUNCHER_(name, __VA_ARGS__)

/* PTO_KERNEL(name, kind, (type, parameter)...) { body } */
#define PTO_KERNEL(name, kind, ...) \
    PTO_DECLARE_KERNEL(name, __VA_ARGS__); \
    struct pto_packed_##name { PTO_EACH_(PTO_FIELD_, PTO_NOTHING_, __VA_ARGS__) char pto_end_; }; \
    PTO_BODY_(name, __VA_ARGS__); \
    static void pto_entry_##name(const void *pto_arguments_ __attribute__((unused))) \
    { \
        typedef struct pto_packed_##name pto_packed_ __attribute__((unused)); \
        pto_body_##name(PTO_EACH_(PTO_UNPACK_, PTO_COMMA_, __VA_ARGS__)); \
    } \
    static const pto_kernel *pto_kernel_##name(void) \
    { \
        typedef struct pto_packed_##name pto_packed_; \
        static const pto_parameter pto_parameters_[] = { \
            PTO_EACH_(PTO_DESCRIBE_, PTO_NOTHING_, __VA_ARGS__) \
            {NULL, NULL, PTO_OPERAND_END, false, 0, 0}}; \
        static const pto_kernel pto_described_ = { \
            #name, __FILE__, __LINE__, kind, pto_entry_##name, pto_parameters_, \
            sizeof(pto_packed_)}; \
        return &pto_described_; \
    } \
    __attribute__((constructor)) static void pto_register_##name(void) \
    { \
        pto_register_kernel(pto_kernel_##name()); \
    } \
    PTO_LAUNCHER_(name, __VA_ARGS__) \
    { \
        struct pto_packed_##name pto_values_ = {PTO_EACH_(PTO_NAME_, PTO_NOTHING_, __VA_ARGS__) 0}; \
        return pto_launch(pto_kernel_##name(), pto_blocks_, pto_stream_, &pto_values_, pto_file_, \
                          pto_line_); \
    } \
    PTO_BODY_(name, __VA_ARGS__)

/* PTO_LAUNCH(name, blocks, stream, arguments...) returns an aclError. */
#define PTO_LAUNCH(name, ...) pto_launch_##name(__FILE__, __LINE__, __VA_ARGS__)
/* clang-format on */

#endif
