# A subsonic compressor cascade in 2D, which slows the flow from about Mach 0.6.
# Its loss is compressor_loss_coefficient, which divides by the inlet's dynamic pressure.
name: compressor

rows:
  - name: stator
    pitch: 40 mm
    profile:
      axial_chord: 50 mm
      inlet_angle: 47         # metal angles, from +x towards +y
      exit_angle: 12
      max_thickness: 4 mm
      leading_edge_radius: 0.5 mm
      trailing_edge_radius: 0.25 mm

inlet:
  total_pressure: 1 bar
  total_temperature: 288.15
  flow_angle: 44

outlet:
  isentropic_mach: 0.42

mesh:
  nodes: [193, 65]            # axial, pitchwise
