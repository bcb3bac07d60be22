by_hand: true
budget_cycles: 34500
hints:
  - |
    Do the inner level first. The second barrier becomes hand_over(PIPE_MTE1, PIPE_M, t->step). The
    third becomes a set_flag from M to MTE1, whose wait goes before the extracts. Flip t->step after
    each step, and remember free_both and reclaim_both in the kernel.
  - |
    ptosim now reports that a load may overwrite a panel that MTE1 still reads. That is the outer
    level: wait for a flag from MTE1 to MTE2 before the loads, and set it after the loop over k.
  - |
    The first barrier becomes hand_over(PIPE_MTE2, PIPE_MTE1, t->panel). Flip t->panel at the very
    end of add_panel. No PIPE_ALL should be left.
