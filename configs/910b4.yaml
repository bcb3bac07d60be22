# a2a3.yaml lists the sources.
base: 910b3
description: Ascend 910B4

clock_mhz: 1500      # [platform]
memory_bytes: 32GiB  # [platform]
l2.bytes: 96MiB      # [platform]
# Half the rates of a2a3, by [msmodeling].
hbm: {read_gb_per_s: 725, write_gb_per_s: 650, write_back_gb_per_s: 475}
