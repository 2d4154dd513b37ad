# An annular turbine stage: a vane and a rotor with a tip gap, joined by a mixing plane.
# The blades are twisted for a free vortex, with little swirl left at the exit.
name: turbine_stage

passage:                      # x, r; the annulus opens through the rotor
  hub: [[-0.1, 0.27], [0.2, 0.27]]
  casing: [[-0.1, 0.33], [0.045, 0.33], [0.1, 0.335], [0.2, 0.335]]

rows:
  - name: vane
    blade_count: 36
    sections:                 # generated sections, hub first, stacked on their centroids
      - {span: 0, axial_chord: 38 mm, inlet_angle: 0, exit_angle: 71.5}
      - {span: 0.5, axial_chord: 38 mm, inlet_angle: 0, exit_angle: 69.5}
      - {span: 1, axial_chord: 38 mm, inlet_angle: 0, exit_angle: 67.5}
  - name: rotor
    blade_count: 59
    rpm: 9500                 # towards +theta
    tip_gap: 0.6 mm
    axial_offset: 56 mm
    sections:                 # metal angles are in the rotor's frame
      - {span: 0, axial_chord: 36 mm, inlet_angle: 47, exit_angle: -61}
      - {span: 0.5, axial_chord: 32 mm, inlet_angle: 27, exit_angle: -63.5}
      - {span: 1, axial_chord: 28 mm, inlet_angle: -2, exit_angle: -66}

inlet:
  total_pressure: 4 bar
  total_temperature: 700
  flow_angle: 0

outlet:
  static_pressure: 2.1 bar    # at the hub; it rises outwards in radial equilibrium

mesh:
  nodes: [161, 57, 57]        # for each row: axial, pitchwise, spanwise
