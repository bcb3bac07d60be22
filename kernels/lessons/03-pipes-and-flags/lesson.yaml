by_hand: true
hints:
  - |
    Write each instruction's pipe beside it: MTE2, V, V, MTE3. Where the pipe changes you need a
    flag, and where it stays the same you need a barrier.
  - |
    A flag is two calls with the same three arguments. The first gap takes
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  - |
    The second gap takes pipe_barrier(PIPE_V), and the third a flag from PIPE_V to PIPE_MTE3.
