"""Boards like a designer's own: long French names, and districts that are not on a grid."""

import itertools

import numpy as np

from sim import Board, District, Rules

NAMES = [
    *("Le Grand Marché aux Épices", "Quartier des Banques", "Les Bas-Fonds de la Vieille Ville"),
    *("Faubourg Saint-Éloi", "L'Île des Alchimistes", "Port des Contrebandiers"),
    *("Jardins du Palais Royal", "Cité Universitaire", "La Cour des Miracles"),
]


def city(size, placed=False):
    """Each district touches the three nearest, and has a vignette."""
    names = [name + side for side in ("", " Nord", " Sud", " Est") for name in NAMES]
    points = np.random.default_rng(1).random((size, 2)) * (900, 600)
    parties, districts = itertools.cycle(Rules().parties), []
    for i, point in enumerate(points):
        near = tuple(names[j] for j in np.linalg.norm(points - point, axis=1).argsort()[1:4])
        place = point if placed else ()
        districts.append(District(names[i], near, next(parties), (-1) ** i, *place))
    return Board(districts)
