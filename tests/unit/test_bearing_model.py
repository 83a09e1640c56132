from training.evaluate_bearing import measure_found
from turnkeep_infra.models.embedders import OnnxEmbedder


def test_the_shipped_map_finds_more_held_back_statements_than_the_plain_vector():
    plain, turned = measure_found(OnnxEmbedder(), "test")
    assert turned > plain > 0
