/* Operand packing for kernels that are compiled as C++, which has no _Generic. */
#ifndef PTOSIM_ISSUE_CXX_H
#define PTOSIM_ISSUE_CXX_H

/* clang-format off */
template <class T> struct pto_operand_ { typedef long long wide; enum { kind = PTO_OPERAND_SIGNED }; };
template <class T> struct pto_operand_<T *> { typedef const void *wide; enum { kind = PTO_OPERAND_POINTER }; };
#define PTO_OPERAND_TYPE_(type, as, name) \
    template <> struct pto_operand_<type> { typedef as wide; enum { kind = PTO_OPERAND_##name }; };
PTO_OPERAND_TYPE_(pto_tile, pto_tile, TILE)
PTO_OPERAND_TYPE_(pto_tensor, pto_tensor, TENSOR)
PTO_OPERAND_TYPE_(pto_option, pto_option, OPTION)
PTO_OPERAND_TYPE_(pto_event, pto_event, EVENT)
PTO_OPERAND_TYPE_(pto_image, pto_image, IMAGE)
PTO_OPERAND_TYPE_(pto_fifo, pto_fifo, FIFO)
PTO_OPERAND_TYPE_(pto_merge_counts *, pto_merge_counts *, COUNTS)
PTO_OPERAND_TYPE_(unsigned long, unsigned long long, UNSIGNED)
PTO_OPERAND_TYPE_(unsigned long long, unsigned long long, UNSIGNED)
PTO_OPERAND_TYPE_(float, double, REAL)
PTO_OPERAND_TYPE_(double, double, REAL)

template <class T> pto_operand_<T> pto_classify_(T);

/* Both are temporaries, which live until the instruction's call returns. */
template <class T> struct pto_copy_ { T value; void *address() { return &value; } };
struct pto_operands_ { void *each[17]; void *const *address() { return each; } };

template <class T> pto_copy_<typename pto_operand_<T>::wide> pto_widen_(T x)
{
    return {static_cast<typename pto_operand_<T>::wide>(x)};
}

#define PTO_KIND_(x) decltype(pto_classify_(x))::kind
#define PTO_COPY_(x) pto_widen_(x).address()
#define PTO_OPERANDS_(...) pto_operands_{{__VA_ARGS__}}.address()
/* clang-format on */

#endif
