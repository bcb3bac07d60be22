hints:
  - |
    Each TMRGSORT makes runs four times as long, so two will do: 32 to 128, and 128 to 512. Merge
    from `records` into `spare`, and then back.
  - |
    The last operand is the length of the runs that go in, in columns: RECORD * 32 the first time,
    and RECORD * 128 the second.
  - |
    For the columns, make a PTO_U32 tile of 1 x K. Then do as the two lines above do, with
    PTO_P1010 and `places`.
