# A low-speed turbine cascade with a passage vortex: a look-alike of Harrison's, in 3D.
# The section is generated, not his. It has his pitch, flow angles and boundary-layer thickness.
name: harrison

passage:
  span: 150 mm                # half the span: the endwall is at z = 0, and the wall at 150 mm is the symmetry plane
  slip: [casing]              # so it has no friction if the flow is made viscous

rows:
  - name: blade
    pitch: 230.2 mm
    profile:
      axial_chord: 222 mm
      inlet_angle: 42         # metal angles, from +x towards +y
      exit_angle: -67.3
      max_thickness: 60 mm
      stagger: -39

inlet:
  total_pressure: 101325
  total_temperature: 288.15
  flow_angle: 40
  # The endwall boundary layer, (z / 15.2 mm)^(1 / 4.84), whose displacement and momentum thicknesses are
  # 2.60 and 1.84 mm. Without it there is no passage vortex.
  profile:
    table: |
      span, velocity_ratio
      0.00000, 0.0000
      0.00020, 0.2769
      0.00101, 0.3862
      0.00304, 0.4846
      0.00608, 0.5592
      0.01013, 0.6214
      0.01520, 0.6757
      0.02229, 0.7314
      0.03039, 0.7798
      0.04052, 0.8275
      0.05065, 0.8666
      0.06585, 0.9148
      0.08104, 0.9549
      0.10130, 1.0000
      1, 1

outlet:
  isentropic_mach: 0.12

mesh:
  nodes: [151, 49, 49]        # axial, pitchwise, spanwise
