# The case of stage.cgns.xz.
passage: {hub: 0.27, casing: [[-0.1, 0.33], [0.2, 0.335]]}
rows:
  - name: vane
    blade_count: 48
    profile: {axial_chord: 38 mm, inlet_angle: 0, exit_angle: 60}
  - name: rotor
    blade_count: 59
    rpm: 4000
    tip_gap: 3 mm
    axial_offset: 60 mm
    profile: {axial_chord: 32 mm, inlet_angle: 15, exit_angle: -55}
inlet:
  total_pressure: 1 bar
  total_temperature: 300
  profile:
    table: |
      span  total_temperature_ratio
      0     1.02
      1     1
outlet: {static_pressure: 0.75 bar}
mesh: {nodes: [9, 4, 4]}
