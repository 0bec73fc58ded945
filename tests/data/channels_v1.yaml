motes: 1
emitters: [{rate: 24, channels: {wet: {min: 10, max: 11}, heat: {min: 20, max: 21}}}]
