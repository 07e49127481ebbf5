D <- categorical [6, 4]  # 0: 0, 1: 1
P <- categorical [7, 3]  # 0: 0, 1: 1
G <- categorical [[[95, 5], [5, 5]], [[6, 4], [5, 95]]][D][P]  # 0: 0, 1: 1
M <- categorical [[9, 1], [3, 7]][G]  # 0: 0, 1: 1
return (D, P, G, M)
