// The default hierarchical fit of q-learning to two groups, as docs/populations.md has it: with lapses, guessers, three
// choice traces, and a spread for each group. bench_groups.py builds and runs it.
// The parameters are rate, beta, lapse, stick_item, stick_pair and stick_side. The data says much of each subject's
// traces, so those are centred, and the rest are not.
data {
  int S;
  int N;
  int items;
  array[S] int first;
  array[S] int last;
  array[S] int<lower=1, upper=2> group;
  array[N] int chosen;
  array[N] int other;
  array[N] int<lower=-1, upper=1> reward;  // -1 without feedback
  matrix[N, 3] traces;                     // towards the chosen item
  vector[6] mu_mean;
  vector[6] mu_sd;
  vector[6] spread;
  vector[6] effect;
}
transformed data {
  vector[S] term = to_vector(group) - mean(to_vector(group));
}
parameters {
  vector[6] mu;
  vector[6] slope;
  array[2] vector[6] log_sigma;
  array[S] vector[3] z;
  array[S] vector[3] weights;
}
model {
  mu ~ normal(mu_mean, mu_sd);
  slope ~ normal(0, effect);
  array[2] vector[6] sigma = exp(log_sigma);
  for (g in 1:2) target += -sum(log_sigma[g]) - dot_self(spread ./ sigma[g]) / 2;
  for (s in 1:S) {
    vector[6] expected = mu + slope * term[s];
    z[s] ~ std_normal();
    weights[s] ~ normal(expected[4:6], sigma[group[s], 4:6]);
    vector[3] x = expected[1:3] + sigma[group[s], 1:3] .* z[s];
    real keep = inv_logit(-x[1]);
    real gain = (1 - keep) * exp(x[2]);
    real lapse = inv_logit(x[3]);
    int count = last[s] - first[s] + 1;
    array[items] real q = rep_array(0.0, items);
    vector[count] margin;
    for (t in first[s]:last[s]) {
      int c = chosen[t];
      margin[t - first[s] + 1] = q[c] - q[other[t]];
      if (reward[t] >= 0) q[c] = reward[t] ? fma(keep, q[c], gain) : keep * q[c];
    }
    real trying = sum(log(fma(1 - lapse, inv_logit(margin + traces[first[s]:last[s]] * weights[s]), lapse / 2)));
    target += log_mix(0.1, -count * log2(), trying);
  }
}
