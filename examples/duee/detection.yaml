# DuEE event types, sized for two CPU cores.
encoder: google-bert/bert-base-chinese
frozen_layers: 4
lora_rank: 32
num_train_epochs: 2
attention_probs_dropout_prob: 0.0
# DuEE labels what a whole text is about, so a text is not split.
passage_length: 400
holdout_share: 0.07
eval_strategy: "no"
save_steps: 200
start_classifier: false
