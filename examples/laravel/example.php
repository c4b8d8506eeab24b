<?php

use App\Models\ShortLink;

$link = ShortLink::create(['url' => 'https://example.com/old']);
$link->update(['url' => 'https://example.com/new']);
echo ShortLink::findLink(strtoupper($link->code))->url;  // prints https://example.com/new
