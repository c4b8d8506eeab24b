<?php

use Illuminate\Database\Migrations\Migration;
use Illuminate\Database\Schema\Blueprint;
use Illuminate\Support\Facades\{DB, Schema};

return new class extends Migration
{
    public function up(): void
    {
        Schema::create('short_links', function (Blueprint $table) {
            $table->id();
            $table->string('code');
            $table->text('url');
            $table->timestampTz('expires_at')->nullable();
            $table->timestampsTz();
        });
        DB::unprepared(<<<'SQL'
            CREATE EXTENSION IF NOT EXISTS shortcode;
            CREATE UNIQUE INDEX short_links_code ON short_links (lower(code COLLATE "C"));
            SELECT shortcode.define_space('links',
                '{"target": "short_links", "ignore_case": true, "time_zone": "UTC"}');
            SQL);
    }

    public function down(): void
    {
        DB::statement("SELECT shortcode.drop_space('links')");
        Schema::drop('short_links');
    }
};
