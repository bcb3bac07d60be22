/* Matrix products on the cube. */
#include "isa/fixpipe.h"
#include "isa/form.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/matmul.h"
#include "memory/units.h"

enum { C };
/* In op->parameter: the views that play each part. An absent one is 0. */
enum { A, B, A_SCALE, B_SCALE, BIAS, ACCUMULATES, DROPPED_BITS };

enum { MAX_SIDE = 4095, SCALE_GROUP = 32, SCALED_DEPTH_UNIT = 64 };

struct variant {
    bool is_gemv, accumulates;
};

static struct product product_of(const struct op *op)
{
    const int64_t *part = op->parameter;
    struct product product = {.a.elements = op->view[part[A]],
                              .b.elements = view_transposed(&op->view[part[B]]),
                              .c = &op->view[C],
                              .bias = part[BIAS] ? op->view[part[BIAS]].data : NULL,
                              .accumulates = part[ACCUMULATES],
                              .dropped_bits = (int)part[DROPPED_BITS],
                              .ties_away = op_has(op, GROUP_TF32, PTO_OPTION_TF32_ROUND)};
    if (part[A_SCALE]) {
        product.a.scales = op->view[part[A_SCALE]];
        product.b.scales = view_transposed(&op->view[part[B_SCALE]]);
    }
    return product;
}

static void multiply(const struct op *op)
{
    struct product product = product_of(op);
    matmul(&product);
}

static void multiply_marks(const struct op *op, const struct op *marks)
{
    (void)op;
    struct product product = product_of(marks);
    matmul_marks(&product);
}

static bool check_types(const struct op *op, int a, int b, struct fault *fault)
{
    static const uint32_t mixable[] = {F8E4M3 | F8E5M2, FLOAT4S};
    uint32_t partners = 1U << op->view[a].dtype;
    for (size_t i = 0; i < G_N_ELEMENTS(mixable); i++)
        partners |= partners & mixable[i] ? mixable[i] : 0;
    return require_type(op, b, partners, fault) &&
           require_type(op, C, op->view[a].dtype == PTO_I8 ? I32 : F32, fault);
}

static bool check_tiles(const struct op *op, int a, int b, struct fault *fault)
{
    bool is_one_row = op->view[a].layout == PTO_ND && op->view[a].capacity_rows == 1;
    return require_buffer(op, C, PTO_ACC, fault) && require_buffer(op, a, PTO_LEFT, fault) &&
           require_buffer(op, b, PTO_RIGHT, fault) && require_layout(op, C, PTO_NZ, fault) &&
           (is_one_row || require_layout(op, a, op->rules->left_layout, fault)) &&
           require_layout(op, b, PTO_ZN, fault) && check_types(op, a, b, fault);
}

/* Cuts the three views to m, k and n. */
static bool find_sizes(struct op *op, int a_view, int b_view, struct fault *fault)
{
    const struct variant *variant = op->detail;
    struct view *a = &op->view[a_view], *b = &op->view[b_view], *c = &op->view[C];
    int32_t m = variant->is_gemv ? 1 : a->rows, k = variant->is_gemv ? b->rows : a->cols,
            n = b->cols;
    if (MAX(MAX(m, n), k) > MAX_SIDE)
        return fault_set(fault, FAULT_SHAPE, "m, k and n are %d, %d and %d; each may be at most %d",
                         m, k, n, MAX_SIDE);
    if (!require_valid_covers(op, a_view, m, k, b_view, fault) ||
        !require_valid_covers(op, b_view, k, n, a_view, fault) ||
        !require_room(op, C, 0, 0, m, n, fault))
        return false;
    /* a2a3 would take one row for a GEMV, so it runs a whole box instead. */
    if (m == 1 && !variant->is_gemv && op->rules->set == SET_A2A3)
        m = MIN(BOX_SIDE, MIN(a->capacity_rows, c->capacity_rows));
    c->rows = a->rows = m;
    a->cols = b->rows = k;
    c->cols = n;
    return true;
}

static bool use_part(struct op *op, int view, pto_buffer buffer, pto_layout layout, uint32_t types,
                     int32_t rows, int32_t cols, struct fault *fault)
{
    if (!require_buffer(op, view, buffer, fault) || !require_layout(op, view, layout, fault) ||
        !require_type(op, view, types, fault) || !require_room(op, view, 0, 0, rows, cols, fault))
        return false;
    op->view[view].rows = rows;
    op->view[view].cols = cols;
    op_access(op, view, ACCESS_READ);
    return true;
}

static bool use_scales(struct op *op, struct fault *fault)
{
    const struct view *a = &op->view[op->parameter[A]];
    int32_t groups = count_of_units(a->cols, SCALE_GROUP);
    if (a->capacity_cols % SCALED_DEPTH_UNIT)
        return fault_set(fault, FAULT_ALIGNMENT,
                         "a has room for %d columns; with scales it must be a multiple of %d",
                         a->capacity_cols, SCALED_DEPTH_UNIT);
    return use_part(op, (int)op->parameter[A_SCALE], PTO_LEFT_SCALE, PTO_ZZ, F8E8M0, a->rows,
                    groups, fault) &&
           use_part(op, (int)op->parameter[B_SCALE], PTO_RIGHT_SCALE, PTO_NN, F8E8M0, groups,
                    op->view[C].cols, fault);
}

static void expect_one_accumulator(struct op *op, int c_in, struct fault *fault)
{
    const struct view *out = &op->view[C], *in = &op->view[c_in];
    if (in->space == out->space && in->address == out->address && in->pitch == out->pitch)
        return;
    op->flawed = true;
    fault_set(fault, FAULT_ALIAS,
              "c_in is another tile than c_out, and the cube never reads it: it adds into c_out");
    fault_mend(fault, "pass one tile as both");
}

static bool choose_tf32(struct op *op, struct fault *fault)
{
    if (!op->option[GROUP_TF32] || op_has(op, GROUP_TF32, PTO_OPTION_TF32_OFF))
        return true;
    op->parameter[DROPPED_BITS] = op->rules->set == SET_A5 ? 13 : 12;
    return op->dtype == PTO_F32 || forbid_option(op, GROUP_TF32, "f32 operands", fault);
}

static void declare_product(struct op *op, int a, int b)
{
    const struct view *c = &op->view[C];
    int64_t boxes = count_of_units(c->rows, BOX_SIDE) * count_of_units(c->cols, BOX_SIDE);
    op_access(op, a, ACCESS_READ);
    op_access(op, b, ACCESS_READ);
    op_access(op, C,
              ACCESS_WRITE | (op->parameter[ACCUMULATES] ? ACCESS_READ : 0) | unit_flag_mode(op) |
                  (boxes >= op->rules->ordered_matmul_boxes ? ACCESS_IN_ORDER : 0));
    op_add_pass(op, (struct pass){op->parameter[DROPPED_BITS] ? UNIT_MATMUL_TF32 : UNIT_MATMUL,
                                  op->dtype, .rows = c->rows, .cols = c->cols,
                                  .depth = op->view[a].cols});
    op->compute = multiply;
    op->flow = multiply_marks;
}

static bool prepare_product(struct op *op, struct fault *fault)
{
    static const char *const names[] = {
        [A] = "a", [B] = "b", [A_SCALE] = "a_scale", [B_SCALE] = "b_scale", [BIAS] = "bias"};
    for (size_t part = 0; part < G_N_ELEMENTS(names); part++)
        op->parameter[part] = MAX(form_find(op->form, names[part]), 0);
    int a = (int)op->parameter[A], b = (int)op->parameter[B], c_in = form_find(op->form, "c_in");
    op->parameter[ACCUMULATES] = ((const struct variant *)op->detail)->accumulates || c_in > 0;

    if (!check_tiles(op, a, b, fault) || !choose_tf32(op, fault))
        return false;
    if (view_is_empty(&op->view[a]) || view_is_empty(&op->view[b]))
        return true;
    if (!find_sizes(op, a, b, fault) || (op->parameter[A_SCALE] && !use_scales(op, fault)))
        return false;
    if (op->parameter[BIAS] && !use_part(op, (int)op->parameter[BIAS], PTO_BIAS, PTO_ND,
                                         1U << op->view[C].dtype, 1, op->view[C].cols, fault))
        return false;
    declare_product(op, a, b);
    if (c_in > 0)
        expect_one_accumulator(op, c_in, fault);
    return true;
}

/* Both MX forms with c_in and with bias take six tiles. */
static const struct form *choose_scaled_form(const struct form *form, void *const *operands)
{
    return form->count == 6 && ((const pto_tile *)operands[1])->where != PTO_ACC ? form + 1 : form;
}

static const struct family products = {
    .name = "Matrix products",
    .prepare = prepare_product,
    .choose_form = choose_scaled_form,
    .constraints =
        "c is a PTO_ACC tile of f32 (i32 for i8), a is PTO_LEFT and b is PTO_RIGHT. a and b have "
        "one type, but f8e4m3 mixes with f8e5m2, and f4e2m1 with f4e1m2. a's valid region gives m "
        "and k, and b's gives n; each is at most 4095. Products are added in ascending k."};

#define PLAIN .family = &products, .pipes = ON(M), .types = {FLOATS | I8, FLOATS | I8 | FLOAT8S}
#define SCALED \
    .family = &products, .pipes = ON(M), .types = {[SET_A5] = F8E4M3 | F8E5M2 | FLOAT4S}, \
    .forms = "c a* a_scale b b_scale [phase] | c_out c_in a* a_scale b b_scale [phase] | " \
             "c a* a_scale b b_scale bias [phase]", \
    .constraints = "The scales are f8e8m0, and a has room for a multiple of 64 columns. c_in is " \
                   "c_out."
#define VARIANT(...) \
    .detail = &(const struct variant) \
    { \
        __VA_ARGS__ \
    }

INSTRUCTION(TMATMUL, PLAIN, VARIANT(0), .forms = "c a* b [phase] [tf32]", .meaning = "c = a @ b.",
            .constraints = "With m = 1, a2a3 reads and writes 16 rows.");
INSTRUCTION(TMATMUL_ACC, PLAIN, VARIANT(.accumulates = true),
            .forms = "c_out c_in a* b [phase] [tf32] | c a* b [phase] [tf32]",
            .meaning = "c += a @ b.", .constraints = "c_in is c_out.");
INSTRUCTION(TMATMUL_BIAS, PLAIN, VARIANT(0), .forms = "c a* b bias [phase] [tf32]",
            .meaning = "c[i, j] = bias[0, j] + (a @ b)[i, j].",
            .constraints = "bias is a PTO_BIAS tile of c's type.");
INSTRUCTION(TMATMUL_MX, SCALED, VARIANT(0),
            .meaning = "c = a @ b, added to c_in or bias, with a[i, k] scaled by "
                       "a_scale[i, k / 32] and b[k, j] by b_scale[k / 32, j].");
INSTRUCTION(TGEMV, PLAIN, VARIANT(.is_gemv = true), .forms = "c a* b [phase] [tf32]",
            .meaning = "TMATMUL of one row, with k taken from b.");
INSTRUCTION(TGEMV_ACC, PLAIN, VARIANT(.is_gemv = true), .forms = "c_out c_in a* b [phase] [tf32]",
            .meaning = "TMATMUL_ACC of one row, with k taken from b.",
            .constraints = "c_in is c_out.");
INSTRUCTION(TGEMV_BIAS, PLAIN, VARIANT(.is_gemv = true), .forms = "c a* b bias [phase] [tf32]",
            .meaning = "TMATMUL_BIAS of one row, with k taken from b.");
INSTRUCTION(TGEMV_MX, SCALED, VARIANT(.is_gemv = true),
            .meaning = "TMATMUL_MX of one row, with k taken from b.");
