const WORDS = {
  plays: {{ say("Super Joker plays") | tojson }},
  round: {{ say("Round") | tojson }},
  points: {{ say("Points:") | tojson }},
  table: {{ say("The districts as a table") | tojson }},
  district: {{ say("District") | tojson }},
  militants: {{ say("Militants") | tojson }},
  elected: {{ say("Elected") | tojson }},
  turned: {{ say("The map is turned a quarter, to fit.") | tojson }},
  numbered: {{ say("A district takes its Representative's colour. Touch one to see it, or read the table below.") | tojson }},
  near: {{ say("Next to") | tojson }},
  alone: {{ say("No neighbour") | tojson }},
  toVote: {{ say("To vote") | tojson }},
  scores: {{ say("Scores") | tojson }},
};
{% include "city_pieces.js" %}

{% include "city_map.js" %}

