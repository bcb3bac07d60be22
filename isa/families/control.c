/* The instructions that move no data. The runtime carries them out, in sim/runtime/. */
#include "isa/control.h"
#include "isa/instruction.h"

#define ON_BOTH .types = {ANY_TYPE, ANY_TYPE}, .pipes = ON(S)
#define DOES(name) \
    .detail = &(const enum control) \
    { \
        CONTROL_##name \
    }

static const struct family placing = {
    .name = "Placing tiles",
    .constraints = "The first operand is a variable, and is changed in place. Nothing is copied."};

INSTRUCTION(TASSIGN, .changes = 1, .family = &placing, DOES(ASSIGN), ON_BOTH,
            .forms = "tile offset:int | image:image offset:int | tensor:gm pointer:pointer",
            .meaning = "Gives a tile its byte offset in its buffer, or a tensor its pointer.",
            .constraints = "The offset is a multiple of 32, and the tile ends inside its buffer.");
INSTRUCTION(TRESHAPE, .changes = 1, .family = &placing, DOES(RESHAPE), ON_BOTH, .forms = "dst src",
            .meaning = "dst becomes another view of src's bytes.",
            .constraints = "Both are in one buffer, and dst takes no more bytes than src. Either "
                           "both are fractal or neither is.");
INSTRUCTION(TSUBVIEW, .changes = 1, .family = &placing, DOES(SUBVIEW), ON_BOTH,
            .forms = "dst src row:int col:int",
            .meaning = "dst becomes the part of src from (row, col), with dst's own valid size.",
            .constraints = "Both have one buffer and type; dst takes src's layout and pitch. The "
                           "part lies inside src, and "
                           "starts a 32-byte block, or a box of a fractal tile.");
INSTRUCTION(TGET_SCALE_ADDR, .changes = 1, .family = &placing, DOES(SCALE_ADDRESS),
            .types = {[SET_A5] = ANY_TYPE}, .pipes = ON(S), .forms = "dst src",
            .meaning = "Places the scale tile dst at a sixteenth of src's offset.",
            .constraints = "A PTO_LEFT_SCALE tile goes with a PTO_LEFT one, and a PTO_RIGHT_SCALE "
                           "tile with a PTO_RIGHT one.");

static const struct family waiting = {.name = "Synchronisation"};

INSTRUCTION(
    TSYNC, .family = &waiting, DOES(SYNC), ON_BOTH, .forms = "| pipe:int",
    .meaning = "The core waits for the events that follow; with a pipe, it is pipe_barrier.");
INSTRUCTION(SYNCALL, .family = &waiting, DOES(SYNC_ALL), ON_BOTH,
            .forms = "[cores] | workspace:gm used_cores:int [sync_mode] [cores]",
            .meaning = "Each core drains its pipes, then waits until all the chosen cores have.",
            .constraints = "All cores of the launch meet, unless an option picks one kind. Every "
                           "block must have a core at once. The scalar cache is not flushed. "
                           "used_cores is 0 or the number that meet.");

static const struct family rings = {
    .name = "FIFOs",
    .constraints =
        "Only in a PTO_MIXED kernel. Transfer t uses slot t mod N. Credits come in batches of P, "
        "which is N up to 2 slots and N/2 beyond: push t waits only if t >= N and P divides t. A "
        "split gives each vector core half of the cube's tile, and sub_block chooses the half. An "
        "odd split, from the cube through global memory, gives the first half one line more. "
        "Without a split, both vector cores take part on a2a3, and on a5 only the first moves "
        "tiles."};

INSTRUCTION(TALLOC, .changes = 2, .family = &rings, DOES(ALLOC), ON_BOTH,
            .forms = "pipe:fifo slot:gm [split]",
            .meaning = "Waits for room, then points the tensor at the producer's next slot.");
INSTRUCTION(TPUSH, .family = &rings, DOES(PUSH), .types = {ANY_TYPE, ANY_TYPE},
            .pipes = ON(FIX) | ON(MTE3),
            .forms = "pipe:fifo tile [split] [relu] [phase] | pipe:fifo tile sub_block:int [split] "
                     "[relu] [phase] | tile pipe:fifo | pipe:fifo slot:gm [split]",
            .meaning = "Waits for room, writes the tile to the next slot and signals it. With a "
                       "tensor from TALLOC it only signals.",
            .constraints = "The cube pushes a PTO_ACC tile, as the FIFO's type and with the "
                           "latched quantisation; a vector core pushes a PTO_VEC tile.");
INSTRUCTION(TPOP, .changes = 2, .family = &rings, DOES(POP), .types = {ANY_TYPE, ANY_TYPE},
            .pipes = ON(MTE2) | ON(S),
            .forms =
                "pipe:fifo tile [split] | pipe:fifo tile sub_block:int [split] | tile pipe:fifo "
                "| pipe:fifo slot:gm [split]",
            .meaning = "Waits for the oldest slot. From a ring in global memory it loads the tile "
                       "and frees the slot; a tensor, or a tile from a ring on chip, is pointed at "
                       "the slot.",
            .constraints = "The cube pops a PTO_MAT tile, and a vector core a PTO_VEC tile.");
INSTRUCTION(TFREE, .family = &rings, DOES(FREE), ON_BOTH,
            .forms = "pipe:fifo [split] | pipe:fifo slot:gm [split]",
            .meaning = "Hands back the oldest slot that TPOP pointed at. After a TPOP that loaded "
                       "a tile it does nothing.");
