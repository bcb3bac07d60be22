# a2a3.yaml lists the sources.
base: a2a3
description: Ascend 910B2

clock_mhz: 1800  # [platform]
