# a2a3.yaml lists the sources. Nothing is published on this chip's L2 as a whole, so its rates are
# those of a2a3.
base: a2a3
description: Ascend 910B3

cube_cores: 20    # [platform]
vector_cores: 40  # [platform]
clock_mhz: 1800   # [platform]
