# A radial inflow turbine: a ring of nozzle vanes, and a rotor that turns the flow on to the axis.
# `restagger` closes or opens the vanes, as in a variable turbocharger.
name: radial_turbine

passage:                      # x, r, in the order of the flow
  hub: [
    [0, 0.17], [0, 0.1], [0.0002, 0.09388], [0.0008, 0.0878], [0.0018, 0.08179],
    [0.00318, 0.0759], [0.00495, 0.07015], [0.00708, 0.06459], [0.00958, 0.05925], [0.01241, 0.05415],
    [0.01557, 0.04934], [0.01904, 0.04485], [0.02279, 0.04069], [0.02679, 0.0369], [0.03104, 0.03349],
    [0.03549, 0.0305], [0.04013, 0.02794], [0.04491, 0.02582], [0.04983, 0.02416], [0.05483, 0.02296],
    [0.0599, 0.02224], [0.065, 0.022], [0.14, 0.022]]
  casing: [
    [0.01, 0.17], [0.01, 0.1], [0.01017, 0.09686], [0.01068, 0.09374], [0.01152, 0.09066],
    [0.01269, 0.08764], [0.01419, 0.08469], [0.01599, 0.08184], [0.0181, 0.0791], [0.0205, 0.07649],
    [0.02318, 0.07402], [0.02611, 0.07172], [0.02928, 0.06958], [0.03267, 0.06764], [0.03626, 0.06589],
    [0.04003, 0.06436], [0.04395, 0.06304], [0.048, 0.06196], [0.05216, 0.06111], [0.0564, 0.06049],
    [0.06068, 0.06012], [0.065, 0.06], [0.14, 0.06]]

rows:
  - name: nozzle
    blade_count: 19
    restagger: 0              # degrees; positive closes the vanes
    sections:                 # one alone holds from hub to casing
      - {leading_r: 135 mm, trailing_r: 109 mm, angles: [50, 65, 70], thickness: [4 mm, 3 mm, 0.8 mm]}
    nodes: [113, 41, 17]      # along the flow, across the pitch, up the span
  - name: rotor
    blade_count: 17           # with fewer, the flow stops on the pressure side near the tip
    rpm: 31000                # towards +theta
    tip_gap: 0.4 mm
    sections:                 # each list is spread evenly along the meridional chord
      - {span: 0, leading_r: 100 mm, trailing_x: 65 mm, leading_theta: 0, angles: [0, -2, -12, -38],
         thickness: [2 mm, 3 mm, 1.5 mm]}
      - {span: 1, leading_r: 100 mm, trailing_x: 65 mm, leading_theta: 0, angles: [0, -8, -38, -63],
         thickness: [1.5 mm, 1.2 mm, 0.8 mm]}
    nodes: [145, 41, 33]

inlet:
  total_pressure: 2 bar
  total_temperature: 600
  flow_angle: 50              # from a volute

outlet:
  static_pressure: 1 bar      # at the hub

mesh:
  upstream: 0.8               # meridional chords
  downstream: 0.6
