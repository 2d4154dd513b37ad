# A transonic turbine cascade in 2D, with shocks from the trailing edge.
# For stronger ones, add --set outlet.isentropic_mach=1.42.
name: transonic_turbine

rows:
  - name: blade
    pitch: 50 mm
    profile:                  # a generated section; a file of x, y points can stand here instead
      axial_chord: 56 mm
      inlet_angle: 30         # metal angles, from +x towards +y
      exit_angle: -66
      trailing_edge_radius: 0.4 mm

inlet:
  total_pressure: 1 bar
  total_temperature: 300
  flow_angle: 30

outlet:
  isentropic_mach: 1.06

mesh:
  nodes: [208, 208]           # axial, pitchwise
