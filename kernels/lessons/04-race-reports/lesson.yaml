by_hand: true
hints:
  - |
    A set_flag vouches only for what stands above it. Which load does the first one miss?
  - |
    TMUL reads what TSUB writes, and both run on V. You met the cure in lesson 3.
  - |
    The reports that are left set execution 2 against execution 1: the next turn's loads overwrite
    tiles that this turn still uses. At the end of the loop's body, make MTE2 wait for MTE3. That
    covers V too, since the store has waited for V.
