# The case of cascade.cgns.xz.
rows:
  - name: vane
    pitch: 32 mm
    profile: {axial_chord: 40 mm, inlet_angle: 20, exit_angle: -55}
inlet: {total_pressure: 1 bar, total_temperature: 300, flow_angle: 20}
outlet: {isentropic_mach: 0.6}
mesh: {nodes: [25, 7]}
