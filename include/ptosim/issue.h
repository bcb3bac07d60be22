/* The one entry point of all instructions, and the macros that pack operands for it. */
#ifndef PTOSIM_ISSUE_H
#define PTOSIM_ISSUE_H

#include <ptosim/fifo.h>
#include <ptosim/image.h>
#include <ptosim/options.h>
#include <ptosim/types.h>

/* What an operand points to. */
typedef enum pto_operand_kind {
    PTO_OPERAND_END,
    PTO_OPERAND_TILE,     /* pto_tile */
    PTO_OPERAND_TENSOR,   /* pto_tensor */
    PTO_OPERAND_SIGNED,   /* long long */
    PTO_OPERAND_UNSIGNED, /* unsigned long long */
    PTO_OPERAND_REAL,     /* double */
    PTO_OPERAND_OPTION,   /* pto_option */
    PTO_OPERAND_EVENT,    /* pto_event */
    PTO_OPERAND_IMAGE,    /* pto_image */
    PTO_OPERAND_FIFO,     /* pto_fifo */
    PTO_OPERAND_COUNTS,   /* pto_merge_counts * */
    PTO_OPERAND_POINTER,  /* void *, a device pointer */
    PTO_OPERAND_KIND_COUNT
} pto_operand_kind;

/* Queues one instruction on the calling core. `kinds` holds four bits for each operand, the first
 * operand lowest. The strings must stay unchanged until aclFinalize. */
PTO_API pto_event pto_issue(const char *mnemonic, const char *file, int line, uint64_t kinds,
                            void *const *operands);

/* clang-format off */
#define PTO_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, chosen, ...) chosen
/* Applies `f` to each of up to 16 arguments, with `glue()` between the results. */
#define PTO_EACH_(f, glue, ...) \
    PTO_PICK_(0 __VA_OPT__(,) __VA_ARGS__, PTO_16_, PTO_15_, PTO_14_, PTO_13_, PTO_12_, PTO_11_, \
              PTO_10_, PTO_9_, PTO_8_, PTO_7_, PTO_6_, PTO_5_, PTO_4_, PTO_3_, PTO_2_, PTO_1_, \
              PTO_0_, 0)(f, glue, __VA_ARGS__)
#define PTO_0_(f, glue, ...)
#define PTO_1_(f, glue, x) f(x)
#define PTO_2_(f, glue, x, ...) f(x) glue() PTO_1_(f, glue, __VA_ARGS__)
#define PTO_3_(f, glue, x, ...) f(x) glue() PTO_2_(f, glue, __VA_ARGS__)
#define PTO_4_(f, glue, x, ...) f(x) glue() PTO_3_(f, glue, __VA_ARGS__)
#define PTO_5_(f, glue, x, ...) f(x) glue() PTO_4_(f, glue, __VA_ARGS__)
#define PTO_6_(f, glue, x, ...) f(x) glue() PTO_5_(f, glue, __VA_ARGS__)
#define PTO_7_(f, glue, x, ...) f(x) glue() PTO_6_(f, glue, __VA_ARGS__)
#define PTO_8_(f, glue, x, ...) f(x) glue() PTO_7_(f, glue, __VA_ARGS__)
#define PTO_9_(f, glue, x, ...) f(x) glue() PTO_8_(f, glue, __VA_ARGS__)
#define PTO_10_(f, glue, x, ...) f(x) glue() PTO_9_(f, glue, __VA_ARGS__)
#define PTO_11_(f, glue, x, ...) f(x) glue() PTO_10_(f, glue, __VA_ARGS__)
#define PTO_12_(f, glue, x, ...) f(x) glue() PTO_11_(f, glue, __VA_ARGS__)
#define PTO_13_(f, glue, x, ...) f(x) glue() PTO_12_(f, glue, __VA_ARGS__)
#define PTO_14_(f, glue, x, ...) f(x) glue() PTO_13_(f, glue, __VA_ARGS__)
#define PTO_15_(f, glue, x, ...) f(x) glue() PTO_14_(f, glue, __VA_ARGS__)
#define PTO_16_(f, glue, x, ...) f(x) glue() PTO_15_(f, glue, __VA_ARGS__)
#define PTO_COMMA_() ,
#define PTO_NOTHING_()

#ifdef __cplusplus
#include <ptosim/issue_cxx.h>
#else
#define PTO_KIND_(x) \
    _Generic((x), pto_tile: PTO_OPERAND_TILE, pto_tensor: PTO_OPERAND_TENSOR, \
             pto_option: PTO_OPERAND_OPTION, pto_event: PTO_OPERAND_EVENT, \
             pto_image: PTO_OPERAND_IMAGE, pto_fifo: PTO_OPERAND_FIFO, \
             pto_merge_counts *: PTO_OPERAND_COUNTS, unsigned long: PTO_OPERAND_UNSIGNED, \
             unsigned long long: PTO_OPERAND_UNSIGNED, \
             default: __builtin_classify_type(x) == 8 ? PTO_OPERAND_REAL \
                    : __builtin_classify_type(x) == 5 ? PTO_OPERAND_POINTER : PTO_OPERAND_SIGNED)
/* Numbers widen to 64 bits; everything else is copied as it is. */
#define PTO_WIDE_(x) \
    __typeof__(__builtin_choose_expr(__builtin_classify_type(x) == 8, 0.0, \
               __builtin_choose_expr(__builtin_classify_type(x) < 5, 0LL, (x))))
#define PTO_COPY_(x) (void *)(PTO_WIDE_(x)[]){x}
#define PTO_OPERANDS_(...) (void *const[]){__VA_ARGS__}
#endif

#define PTO_OPEN_KIND_(x) ((uint64_t)PTO_KIND_(x) + 16 *
#define PTO_CLOSE_KIND_(x) )
#define PTO_KINDS_(...) \
    PTO_EACH_(PTO_OPEN_KIND_, PTO_NOTHING_, __VA_ARGS__) 0 \
    PTO_EACH_(PTO_CLOSE_KIND_, PTO_NOTHING_, __VA_ARGS__)
#define PTO_COPIES_(...) PTO_EACH_(PTO_COPY_, PTO_COMMA_, __VA_ARGS__) __VA_OPT__(,) NULL

#define PTO_ISSUE(mnemonic, ...) \
    pto_issue(mnemonic, __FILE__, __LINE__, PTO_KINDS_(__VA_ARGS__), \
              PTO_OPERANDS_(PTO_COPIES_(__VA_ARGS__)))
/* For instructions that change their first operand, or their first two, in place. */
#define PTO_ISSUE_CHANGING(mnemonic, a, ...) \
    pto_issue(mnemonic, __FILE__, __LINE__, PTO_KINDS_(a __VA_OPT__(,) __VA_ARGS__), \
              PTO_OPERANDS_(&(a), PTO_COPIES_(__VA_ARGS__)))
#define PTO_ISSUE_CHANGING_TWO(mnemonic, a, b, ...) \
    pto_issue(mnemonic, __FILE__, __LINE__, PTO_KINDS_(a, b __VA_OPT__(,) __VA_ARGS__), \
              PTO_OPERANDS_((void *)&(a), (void *)&(b), PTO_COPIES_(__VA_ARGS__)))
/* clang-format on */

#endif
