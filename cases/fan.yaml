# A transonic fan rotor, with supersonic relative inflow and a passage shock over its outer span.
# Lower the outlet pressure to choke it, or raise it to push the shock out of the passage.
name: fan

passage:                      # x, r
  hub: [[-0.2, 0.13], [-0.03, 0.13], [0, 0.133], [0.07, 0.15], [0.1, 0.153], [0.3, 0.153]]
  casing: [[-0.2, 0.25], [0, 0.25], [0.07, 0.245], [0.3, 0.245]]

rows:
  - name: rotor
    blade_count: 24
    rpm: 15000                # towards +theta, so the relative flow angles are negative
    tip_gap: 0.5 mm
    sections:                 # generated sections, hub first; thin and nearly straight where they are supersonic
      - {span: 0, axial_chord: 68 mm, inlet_angle: -48, exit_angle: -8, stagger: -29,
         max_thickness: 5.5 mm, leading_edge_radius: 0.4 mm}
      - {span: 0.5, axial_chord: 55 mm, inlet_angle: -55, exit_angle: -41, stagger: -50,
         max_thickness: 3.2 mm, leading_edge_radius: 0.12 mm}
      - {span: 1, axial_chord: 45 mm, inlet_angle: -61, exit_angle: -57, stagger: -60,
         max_thickness: 2.2 mm, leading_edge_radius: 0.06 mm}

inlet:
  total_pressure: 101325
  total_temperature: 288.15
  flow_angle: 0

outlet:
  static_pressure: 111 kPa    # at the hub; it rises outwards in radial equilibrium

mesh:
  nodes: [161, 49, 49]        # axial, pitchwise, spanwise
  downstream: 1.5             # axial chords
